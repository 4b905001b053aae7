"""bb_keys_from_arrow, with the columns that pyarrow exports."""

import ctypes
import random
import subprocess
from pathlib import Path

import pyarrow as pa
import pytest

import arrow_filter
from support import LAYOUTS, bits_of, insert_one, new_filter

ROWS = 700  # several of the library's chunks
INTEGERS = [pa.int8(), pa.uint8(), pa.int16(), pa.uint16()]
INTEGERS += [pa.int32(), pa.uint32(), pa.int64(), pa.uint64()]
TIMES = [pa.date32(), pa.date64(), pa.timestamp("ns", "Europe/Paris")]
TIMES += [pa.timestamp(unit) for unit in ("s", "ms", "us", "ns")]
TEXTS = [pa.string(), pa.large_string(), pa.string_view()]
BINARIES = [pa.binary(), pa.large_binary(), pa.binary_view()]
FIXED = [pa.binary(1), pa.binary(12), pa.binary(16), pa.binary(300)]
ACCEPTED = INTEGERS + TIMES + TEXTS + BINARIES + FIXED
SLICES = [(0, ROWS), (1, ROWS - 1), (8, 64), (13, 301), (ROWS - 1, 1), (5, 0)]


def random_key(kind, dice):
    if kind in FIXED:
        return dice.randbytes(kind.byte_width)
    if kind in TEXTS + BINARIES:
        # A view holds up to 12 bytes itself.
        length = dice.choice([0, 1, 11, 12, 13, 16, 40, 300])
        if kind in TEXTS:
            return "".join(dice.choices("abcdefgh\0", k=length)).encode()
        return dice.randbytes(length)
    if kind == pa.date64():
        return 86_400_000 * dice.randrange(-100_000, 100_000)
    lowest = 0 if pa.types.is_unsigned_integer(kind) else -(2 ** (kind.bit_width - 1))
    highest = lowest + 2**kind.bit_width - 1
    return dice.choice([lowest, highest, *(dice.randint(lowest, highest) for _ in range(30))])


def random_keys(kind, count, null_share, seed=0):
    dice = random.Random(seed)
    return [None if dice.random() < null_share else random_key(kind, dice) for _ in range(count)]


def assert_column_is(column, keys, layout="sectorized"):
    """The column inserts the bits of those keys, and answers for each as it would alone."""
    by_column, by_key, half = new_filter(layout), new_filter(layout), new_filter(layout, 2**18)
    by_column.insert(column)
    distinct = list(dict.fromkeys(key for key in keys if key is not None))
    for key in distinct:
        insert_one(by_key, key)
    assert bits_of(by_column) == bits_of(by_key)
    # This filter is so empty that none of these fixed keys is a false positive.
    for key in distinct[::2]:
        insert_one(half, key)
    present = set(distinct[::2])
    assert half.may_contain(column).to_pylist() == [key in present for key in keys]


@pytest.mark.parametrize("null_share", [0, 0.3, 1])
@pytest.mark.parametrize("kind", ACCEPTED, ids=str)
def test_every_type_whole_and_sliced(kind, null_share):
    keys = random_keys(kind, ROWS, null_share)
    for first, length in SLICES:
        assert_column_is(pa.array(keys, kind).slice(first, length), keys[first : first + length])


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "parquet"])
@pytest.mark.parametrize("kind", [pa.int16(), pa.int64(), pa.string_view(), pa.binary(16)], ids=str)
def test_every_layout(kind, layout):
    keys = random_keys(kind, ROWS, 0.1)
    assert_column_is(pa.array(keys, kind).slice(3), keys[3:], layout)


@pytest.mark.parametrize("index_kind", INTEGERS, ids=str)
@pytest.mark.parametrize("kind", ACCEPTED, ids=str)
def test_dictionaries_with_offsets_and_nulls_on_both_sides(kind, index_kind):
    values = random_keys(kind, 127, 0.2)
    dice = random.Random(1)
    # The last values are never referred to, and must not be inserted.
    rows = [None if dice.random() < 0.2 else dice.randrange(100) for _ in range(ROWS)]
    column = pa.DictionaryArray.from_arrays(
        pa.array(rows, index_kind), pa.array(values, kind).slice(11)
    )
    keys = [None if row is None else values[11 + row] for row in rows]
    assert_column_is(column.slice(5), keys[5:])


def test_a_dictionary_with_no_values():
    column = pa.array([None] * 20, pa.string()).dictionary_encode()
    assert_column_is(column, [None] * 20)


def test_views_into_several_buffers():
    parts = [random_keys(pa.binary_view(), 200, 0.1, seed) for seed in range(3)]
    column = pa.concat_arrays([pa.array(part, pa.binary_view()) for part in parts])
    assert len(column.buffers()) > 4
    assert_column_is(column.slice(7), [key for part in parts for key in part][7:])


@pytest.mark.parametrize("kind", TEXTS + BINARIES, ids=str)
def test_only_empty_strings(kind):
    assert_column_is(pa.array([b""] * 9, kind), [b""] * 9)


@pytest.mark.parametrize(
    "column",
    [
        pa.array([None]),
        pa.array([True]),
        pa.array([1.5], pa.float32()),
        pa.array([1.5]),
        pa.array([1], pa.decimal128(9, 2)),
        pa.array([1], pa.time32("s")),
        pa.array([1], pa.time64("us")),
        pa.array([1], pa.duration("s")),
        pa.array([(1, 2, 3)], pa.month_day_nano_interval()),
        pa.array([[1]]),
        pa.array([[1]], pa.list_(pa.int8(), 1)),
        pa.array([[1]], pa.list_view(pa.int8())),
        pa.array([{"a": 1}]),
        pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8())),
        pa.RunEndEncodedArray.from_arrays([3], [7]),
        pa.array([1.5]).dictionary_encode(),
        pa.DictionaryArray.from_arrays([0], pa.array(["a"]).dictionary_encode()),
    ],
    ids=lambda column: str(column.type),
)
def test_other_types_are_refused(column):
    bloom = new_filter("sectorized")
    for call in (bloom.insert, bloom.may_contain):
        with pytest.raises(ValueError, match="keys must be"):
            call(column)
    assert not any(bits_of(bloom))


def test_the_example_runs(capsys):
    arrow_filter.main()
    assert capsys.readouterr().out == "['cherry', 'apple']\n"


def test_the_example_mirrors_the_header():
    options = arrow_filter.Options
    facts = [f"sizeof(bb_options) == {ctypes.sizeof(options)}"]
    facts += [f"sizeof(bb_keys) == {ctypes.sizeof(arrow_filter.Keys)}"]
    for name, _ in options._fields_[:-1]:
        facts += [f"offsetof(bb_options, {name}) == {getattr(options, name).offset}"]
    source = "#include <blockbloom.h>\n" + "".join(f'_Static_assert({f}, "");' for f in facts)
    include = Path(__file__).parents[2] / "include"
    subprocess.run(
        ["cc", "-fsyntax-only", "-I", include, "-x", "c", "-"], input=source, text=True, check=True
    )
