"""The functions and structs of weald.h."""

import ctypes
import functools
import logging
import os
import threading
import weakref
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_int64, c_void_p
from pathlib import Path
from typing import Any, NoReturn

FLOAT, DOUBLE, INT, BOOL, TEXT, UINT64 = range(6)
MISSING_INT = -(2**31)


class WealdError(Exception):
    """Weald refused something, or failed at it."""


class CColumn(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("type", c_int32), ("values", c_void_p), ("labels", c_void_p), ("label_count", c_int32))


class CTable(ctypes.Structure):
    _fields_ = (("rows", c_int64), ("column_count", c_int32), ("columns", POINTER(CColumn)))


class CRaster(ctypes.Structure):
    _fields_ = (("columns", c_int64), ("rows", c_int64), *((name, c_double) for name in ("left", "bottom", "width", "height")))


_ARGUMENTS: dict[str, tuple[Any, ...]] = {
    "open": (c_char_p, c_char_p, POINTER(CTable), POINTER(c_int64)),
    "load": (c_char_p, c_char_p, POINTER(c_int64)),
    "measure": (c_char_p, c_char_p, POINTER(CTable), POINTER(c_int64)),
    "light_at": (c_char_p, POINTER(CTable), POINTER(CTable), POINTER(c_int64)),
    "save": (c_int64, c_char_p),
    "step": (c_int64, c_int64),
    "close": (c_int64,),
    "about": (c_int64, c_char_p, POINTER(c_char_p)),
    "shape": (c_int64, c_char_p, POINTER(c_int64), POINTER(c_int32)),
    "describe": (c_int64, c_char_p, c_int32, POINTER(CColumn)),
    "read": (c_int64, c_char_p, c_char_p, c_int32, c_void_p, c_int64),
    "write": (c_int64, c_char_p, POINTER(CTable)),
    "add": (c_int64, c_char_p, POINTER(CTable), c_void_p),
    "remove": (c_int64, c_char_p, POINTER(CTable)),
    "watch": (c_int64, c_char_p),
    "field_raster": (c_int64, c_char_p, POINTER(CRaster)),
    "read_field": (c_int64, c_char_p, c_void_p, c_int64),
    "write_field": (c_int64, c_char_p, POINTER(CRaster), c_void_p),
}


@functools.cache
def library() -> ctypes.CDLL:
    """Loads the library on first use, so that a process that has only imported the package can still fork."""
    loaded = ctypes.CDLL(os.environ.get("WEALD_LIBRARY") or str(Path(__file__).with_name("libweald.so")))
    for name, arguments in _ARGUMENTS.items():
        loaded.__getattr__(f"weald_{name}").argtypes = arguments
    loaded.weald_error.restype = c_char_p
    return loaded


_interrupts: list[BaseException] = []


def _listen() -> Iterator[int]:
    """Python runs its signal handlers when the library calls back. What they raise would escape a function as it starts,
    but a generator resumes inside its try."""
    while True:
        try:
            while True:
                yield len(_interrupts)
        except GeneratorExit:
            return
        except BaseException as interrupt:
            _interrupts.append(interrupt)


@functools.cache
def _heed_interrupts() -> object:
    listener = _listen()
    next(listener)
    callback = ctypes.CFUNCTYPE(c_int)(listener.__next__)
    library().weald_on_interrupt(callback)
    return callback  # which the cache keeps alive


def encode(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fspath(text).encode("utf-8", "surrogateescape")
    if b"\0" in encoded:
        raise ValueError(f"{text!r} has a zero byte")
    return encoded


def decode(text: bytes | None) -> str:
    return (text or b"").decode("utf-8", "replace")


def call(function: Any, *arguments: Any) -> None:
    """Calls a function of the library, and raises its error or what interrupted it."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    if on_main_thread:
        _heed_interrupts()
    status = function(*(encode(argument) if isinstance(argument, str) else argument for argument in arguments))
    if on_main_thread and _interrupts:
        interrupt = _interrupts[0]
        _interrupts.clear()
        raise interrupt
    if status != 0:
        raise WealdError(decode(library().weald_error()))


def when_collected(owner: object, free: Any, what: object) -> Any:
    """Returns what frees it sooner. Nothing is freed at exit, which would wait for a daemon thread's steps."""
    finaliser: Any = weakref.finalize(owner, free, what)
    finaliser.atexit = False
    return finaliser


class Handle:
    """A model or results in the library, which are freed by close or with the last reference."""

    def __init__(self, start: str, *arguments: Any) -> None:
        number = c_int64()
        call(getattr(library(), f"weald_{start}"), *arguments, number)
        self._number = number.value
        # Several calls that belong together, such as asking for a size and then reading, hold the lock.
        self.lock = threading.RLock()
        self.close = when_collected(self, library().weald_close, self._number)
        for note in self.about("notes").splitlines():
            logging.getLogger("weald").warning("weald: %s", note)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a model cannot be copied or pickled: save it to a file, and load that")

    def call(self, name: str, *arguments: Any) -> None:
        with self.lock:
            call(getattr(library(), f"weald_{name}"), self._number, *arguments)

    def about(self, what: str) -> str:
        text = c_char_p()
        with self.lock:
            self.call("about", what, text)
            return decode(text.value)
