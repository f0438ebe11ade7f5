"""The Windows console, simulated: its API is a mock, and termios cannot be imported."""

import ctypes
import io
import sys
from types import SimpleNamespace

from resource_db.cli.keyboard import enter_full_screen


class ConsoleStream(io.TextIOWrapper):
    def __init__(self, file_descriptor, text=""):
        super().__init__(io.BytesIO(text.encode()), encoding="utf-8")
        self.file_descriptor = file_descriptor

    def isatty(self):
        return True

    def fileno(self):
        return self.file_descriptor


def test_windows_console_reads_keys_and_restores_its_modes(monkeypatch):
    modes = {10: 0x1F7, 11: 0x3}

    def get_mode(handle, pointer):
        pointer.contents.value = modes[handle.value]

    def set_mode(handle, mode):
        modes[handle.value] = mode

    kernel32 = SimpleNamespace(GetConsoleMode=get_mode, SetConsoleMode=set_mode)
    with monkeypatch.context() as patch:
        patch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
        patch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=int))
        patch.setitem(sys.modules, "termios", None)
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stdin", ConsoleStream(10, "a\x1b[Aé"))
        patch.setattr(sys, "stdout", ConsoleStream(11))
        with enter_full_screen() as keyboard:
            assert modes == {10: 0x201, 11: 0x5}
            assert [keyboard.read_key() for _ in range(3)] == ["a", "\x1b[A", "é"]
    assert modes == {10: 0x1F7, 11: 0x3}
