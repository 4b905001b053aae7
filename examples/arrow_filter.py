"""blockbloom from Python, through ctypes: a filter that reads Arrow columns where they lie.

Run it with the library's folder in LD_LIBRARY_PATH, unless the system knows that folder already.
"""

import ctypes
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint64, c_void_p

import pyarrow as pa

library = ctypes.CDLL("libblockbloom.so.2")
library.bb_status_message.restype = c_char_p

capsule_pointer = ctypes.pythonapi.PyCapsule_GetPointer
capsule_pointer.argtypes = [ctypes.py_object, c_char_p]
capsule_pointer.restype = c_void_p


class Options(ctypes.Structure):
    """bb_options. Its size never changes, and fields that stay zero take their defaults."""

    _fields_ = (
        ("capacity", c_uint64),
        ("fpr", c_double),
        ("size_bytes", c_uint64),
        ("layout", c_int),
        ("k", c_uint),
        ("others", c_uint64 * 11),
    )


class Keys(ctypes.Structure):
    """bb_keys, which only the library needs to read."""

    _fields_ = (("words", c_uint64 * 14),)


def check(status: int) -> None:
    if status != 0:
        raise ValueError(library.bb_status_message(status).decode())


@contextmanager
def borrowed(column: pa.Array) -> Iterator[Keys]:
    """The column's keys, which are valid while the two capsules live."""
    schema, array = column.__arrow_c_array__()
    keys = Keys()
    check(
        library.bb_keys_from_arrow(
            c_void_p(capsule_pointer(schema, b"arrow_schema")),
            c_void_p(capsule_pointer(array, b"arrow_array")),
            byref(keys),
        )
    )
    yield keys


class Filter:
    def __init__(self, options: Options) -> None:
        self.pointer = c_void_p()
        check(library.bb_create(byref(options), byref(self.pointer)))
        weakref.finalize(self, library.bb_destroy, self.pointer)

    def insert(self, column: pa.Array) -> None:
        with borrowed(column) as keys:
            check(library.bb_insert_batch_ptr(self.pointer, byref(keys)))

    def may_contain(self, column: pa.Array) -> pa.BooleanArray:
        """The library writes its answers as an Arrow bitmap. A null never matches."""
        bitmap = pa.allocate_buffer((len(column) + 7) // 8)
        with borrowed(column) as keys:
            check(
                library.bb_may_contain_batch_ptr(
                    self.pointer, byref(keys), c_void_p(bitmap.address), byref(c_size_t())
                )
            )
        return pa.Array.from_buffers(pa.bool_(), len(column), [None, bitmap])


def main() -> None:
    in_stock = Filter(Options(capacity=1000, fpr=0.001))
    in_stock.insert(pa.array(["apple", "cherry", "plum"]))

    orders = pa.array(["pear", "cherry", None, "apple", "fig"]).dictionary_encode()
    print(orders.filter(in_stock.may_contain(orders)).to_pylist())


if __name__ == "__main__":
    main()
