"""The parquet layout and the pruning example, against files that pyarrow and DuckDB write."""

import random
import subprocess

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support import BUILD, bits_of, insert_one, new_filter
from test_arrow import ACCEPTED, FIXED, random_keys

GROUPS, GROUP_ROWS = 8, 2048


def write_with_pyarrow(table, path, **options):
    wanted = {name: {"ndv": 500, "fpp": 0.0001} for name in table.column_names}
    pq.write_table(table, path, row_group_size=GROUP_ROWS, bloom_filter_options=wanted, **options)


def write_with_duckdb(table, path):
    # It gives a filter only to a column that it encodes with a dictionary.
    database = duckdb.connect(config={"threads": 1})
    database.register("source", table)
    database.execute(
        f"COPY source TO '{path}' (ROW_GROUP_SIZE {GROUP_ROWS}, DICTIONARY_SIZE_LIMIT 100000,"
        " BLOOM_FILTER_FALSE_POSITIVE_RATIO 0.0001)"
    )


WRITERS = [write_with_pyarrow, write_with_duckdb]


def first_filter(path):
    """The header and the bitset, whose size is a multiple of 32 while the header is shorter."""
    chunk = pq.read_metadata(path).row_group(0).column(0)
    stored = path.read_bytes()[chunk.bloom_filter_offset :][: chunk.bloom_filter_length]
    return stored[: len(stored) % 32], stored[len(stored) % 32 :]


def cases_for(write):
    kinds = [kind for kind in ACCEPTED if kind != pa.timestamp("s")]
    if write is write_with_duckdb:  # it rounds a zoned timestamp to microseconds
        kinds.remove(pa.timestamp("ns", "Europe/Paris"))
    return [pytest.param(write, kind, id=f"{write.__name__}-{kind}") for kind in kinds]


@pytest.mark.parametrize(("write", "kind"), [case for w in WRITERS for case in cases_for(w)])
def test_a_column_gives_the_bits_that_a_writer_stores(write, kind, tmp_path):
    column = pa.array(random_keys(kind, 100, 0.1) * 20, kind).slice(3)
    write(pa.table({"key": column}), tmp_path / "file.parquet")
    _, bitset = first_filter(tmp_path / "file.parquet")
    assert any(bitset)
    rows = pa.array(range(len(column)), pa.int16())
    for form in (column, pa.DictionaryArray.from_arrays(rows, column)):
        ours = new_filter("parquet", len(bitset))
        ours.insert(form)
        assert bits_of(ours) == bitset


def test_seconds_are_refused_since_parquet_has_no_such_unit():
    bloom = new_filter("parquet")
    for call in (bloom.insert, bloom.may_contain):
        with pytest.raises(ValueError, match="keys must be"):
            call(pa.array([1], pa.timestamp("s")))


def test_int96_is_the_nanoseconds_of_the_day_then_the_julian_day(tmp_path):
    times = [0, 1, 1_700_000_000_123_456_789]
    table = pa.table({"key": pa.array(times, pa.timestamp("ns"))})
    write_with_pyarrow(table, tmp_path / "file.parquet", use_deprecated_int96_timestamps=True)
    _, bitset = first_filter(tmp_path / "file.parquet")
    ours = new_filter("parquet", len(bitset))
    for time in times:
        days, nanoseconds = divmod(time, 86_400 * 10**9)
        insert_one(ours, nanoseconds.to_bytes(8, "little") + (days + 2440588).to_bytes(4, "little"))
    assert bits_of(ours) == bitset


@pytest.mark.parametrize("write", WRITERS)
def test_the_header_has_the_documented_bytes(write, tmp_path):
    write(pa.table({"key": list(range(100)) * 20}), tmp_path / "file.parquet")
    header, bitset = first_filter(tmp_path / "file.parquet")
    doubled = 2 * len(bitset)
    size = bytes([doubled % 128 + 128, doubled // 128])
    assert header == b"\x15" + size + 3 * b"\x1c\x1c\0\0" + b"\0"


# ---- examples/parquet/prune.c ----


def prune(path, column, value):
    program = BUILD / "tests" / "example_prune"
    return subprocess.run([program, path, column, str(value)], capture_output=True, text=True)


def groups_kept(path, column, value):
    result = prune(path, column, value)
    assert (result.returncode, result.stderr) == (0, "")
    return [int(line) for line in result.stdout.split()]


# Each column's value for a number. The groups' numbers interleave, so statistics prune nothing.
COLUMNS = {
    "i8": (pa.int8(), lambda n: n - 100),
    "u32": (pa.uint32(), lambda n: 2**32 - 1 - n),
    "i64": (pa.int64(), lambda n: -(2**63) + n),
    "u64": (pa.uint64(), lambda n: 2**64 - 1 - n),
    "f32": (pa.float32(), lambda n: n / 10),
    "f64": (pa.float64(), lambda n: -(n / 10)),
    "text": (pa.string(), lambda n: "é" * n),
}


def sample_table():
    numbers = [row % 25 * GROUPS + row // GROUP_ROWS for row in range(GROUPS * GROUP_ROWS)]
    return pa.table(
        {name: pa.array(map(value, numbers), kind) for name, (kind, value) in COLUMNS.items()}
    )


@pytest.mark.parametrize("write", WRITERS)
def test_pruning_keeps_just_the_group_that_has_the_value(write, tmp_path):
    path = tmp_path / "file.parquet"
    write(sample_table(), path)
    for name, (_, value) in COLUMNS.items():
        for number in (0, 1, 7, 100, 199):
            assert groups_kept(path, name, value(number)) == [number % GROUPS]
        assert groups_kept(path, name, value(200)) == []
    assert groups_kept(path, "f32", "-0") == groups_kept(path, "f64", "0") == [0]
    assert groups_kept(path, "f64", "nan") == list(range(GROUPS))


def test_a_nested_column_is_named_by_its_path(tmp_path):
    table = pa.table({"a": [{"b": 1, "bc": 2}], "ab": [3]})
    wanted = {"a.b": True, "a.bc": True, "ab": True}
    pq.write_table(table, tmp_path / "file.parquet", bloom_filter_options=wanted)
    kept = [groups_kept(tmp_path / "file.parquet", name, 2) for name in wanted]
    assert kept == [[], [0], []]


def test_a_missing_or_unknown_filter_rules_nothing_out(tmp_path):
    path = tmp_path / "file.parquet"
    pq.write_table(pa.table({"key": [1]}), path)
    assert groups_kept(path, "key", 2) == [0]
    write_with_pyarrow(pa.table({"key": [1]}), path)
    assert groups_kept(path, "key", 2) == []
    header, _ = first_filter(path)
    other_compression = header[:-4] + b"\x2c\0\0\0"
    path.write_bytes(path.read_bytes().replace(header, other_compression))
    assert groups_kept(path, "key", 2) == [0]


def test_pruning_names_what_is_wrong(tmp_path):
    path = tmp_path / "file.parquet"
    write_with_pyarrow(
        pa.table({"n": pa.array([1], pa.int32()), "id": pa.array([b"a"], FIXED[0])}), path
    )
    (tmp_path / "cut").write_bytes(path.read_bytes()[:-1])
    (tmp_path / "secret").write_bytes(path.read_bytes()[:-4] + b"PARE")
    for arguments, cause in [
        ((path, "m", 1), "no column"),
        ((path, "n", "1x"), "integers"),
        ((path, "n", 2**32), "32 bits"),
        ((path, "id", "a"), "only numbers and strings"),
        ((tmp_path / "absent", "n", 1), "No such file"),
        ((tmp_path / "cut", "n", 1), "not a whole"),
        ((tmp_path / "secret", "n", 1), "encrypted"),
    ]:
        result = prune(*arguments)
        assert (result.returncode, result.stdout) == (1, "")
        assert cause in result.stderr


def test_a_damaged_footer_never_crashes_the_example(tmp_path):
    path = tmp_path / "file.parquet"
    write_with_pyarrow(pa.table({"n": [1], "s": ["a"]}), path, store_schema=False)
    whole = path.read_bytes()
    footer = pq.read_metadata(path).serialized_size + 8
    dice = random.Random(0)
    statuses = set()
    for place in range(len(whole) - footer, len(whole)):
        path.write_bytes(whole[:place] + dice.randbytes(1) + whole[place + 1 :])
        statuses.add(prune(path, "s", "a").returncode)
    assert statuses == {0, 1}
