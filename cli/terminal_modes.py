"""Reading a terminal without line buffering or echo, on POSIX and on Windows."""

import codecs
import ctypes
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module

type TextReader = Callable[[], str]

# Console mode flags, from wincon.h.
_ENABLE_PROCESSED_INPUT = 0x0001
_ENABLE_VIRTUAL_TERMINAL_INPUT = 0x0200
_ENABLE_PROCESSED_OUTPUT = 0x0001
_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 0x0004
_READ_SIZE = 4096


def read_unbuffered() -> AbstractContextManager[TextReader]:
    """Yield a function that returns the next typed text. Restore the terminal's modes on exit."""
    return _read_windows_console() if sys.platform == "win32" else _read_posix_terminal()


@contextmanager
def _read_posix_terminal() -> Iterator[TextReader]:
    import termios
    import tty

    original_attributes = termios.tcgetattr(sys.stdin)
    try:
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        yield _create_reader(lambda: os.read(sys.stdin.fileno(), _READ_SIZE))
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, original_attributes)


@contextmanager
def _read_windows_console() -> Iterator[TextReader]:
    """In virtual terminal mode the console sends and accepts the same escape sequences as POSIX."""
    input_mode = _ENABLE_PROCESSED_INPUT | _ENABLE_VIRTUAL_TERMINAL_INPUT
    output_mode = _ENABLE_PROCESSED_OUTPUT | _ENABLE_VIRTUAL_TERMINAL_PROCESSING
    with (
        _set_console_mode(sys.stdin.fileno(), input_mode),
        _set_console_mode(sys.stdout.fileno(), output_mode),
    ):
        # Unlike os.read, Python's console stream gives UTF-8 whatever the code page.
        yield _create_reader(lambda: sys.stdin.buffer.read1(_READ_SIZE))  # type: ignore[union-attr]


@contextmanager
def _set_console_mode(file_descriptor: int, mode: int) -> Iterator[None]:
    kernel32 = ctypes.windll.kernel32  # type: ignore[attr-defined]
    handle = ctypes.c_void_p(import_module("msvcrt").get_osfhandle(file_descriptor))
    original_mode = ctypes.c_ulong()
    kernel32.GetConsoleMode(handle, ctypes.pointer(original_mode))
    kernel32.SetConsoleMode(handle, mode)
    try:
        yield
    finally:
        kernel32.SetConsoleMode(handle, original_mode.value)


def _create_reader(read_bytes: Callable[[], bytes]) -> TextReader:
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")

    def read_text() -> str:
        if not (data := read_bytes()):
            raise EOFError
        return decoder.decode(data)

    return read_text
