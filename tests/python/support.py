"""The calls that the tests need beyond those of the example."""

import ctypes
import os
from pathlib import Path

from arrow_filter import Filter, Options, library

BUILD = Path(os.environ["BUILD"])

library.bb_layout_name.restype = ctypes.c_char_p
library.bb_data.restype = ctypes.c_void_p
library.bb_size_bytes.restype = ctypes.c_size_t


def growing_layouts() -> dict[str, int]:
    """The numbers of the layouts that take inserts, by name."""
    layouts = {}
    number = 1
    while name := library.bb_layout_name(number):
        if name != b"ribbon":
            layouts[name.decode()] = number
        number += 1
    return layouts


LAYOUTS = growing_layouts()


def new_filter(layout: str, size_bytes: int = 8192) -> Filter:
    return Filter(Options(size_bytes=size_bytes, layout=LAYOUTS[layout]))


def bits_of(bloom: Filter) -> bytes:
    return ctypes.string_at(library.bb_data(bloom.pointer), library.bb_size_bytes(bloom.pointer))


def insert_one(bloom: Filter, key: int | bytes) -> None:
    """By the one-key calls, which share no code with the reading of columns."""
    if isinstance(key, bytes):
        status = library.bb_insert(bloom.pointer, key, ctypes.c_size_t(len(key)))
    else:
        status = library.bb_insert_u64(bloom.pointer, ctypes.c_uint64(key % 2**64))
    assert status == 0
