"""Full-screen terminal input and output: single key presses and screen redraws."""

import re
import shutil
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from resource_db import UsageError

from .terminal_modes import read_unbuffered

ESCAPE = "\x1b"
# An escape sequence or a bracketed paste is one key, so that its letters trigger no decisions.
_KEY_PATTERN = re.compile(
    r"\x1b\[200~.*?\x1b\[201~|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b[^\x1b]|.", re.DOTALL
)
_PASTE_START = "\x1b[200~"
_PASTE_END = "\x1b[201~"
# These switch the alternate screen and bracketed paste mode.
_ENTER_FULL_SCREEN = "\x1b[?1049h\x1b[?2004h"
_LEAVE_FULL_SCREEN = "\x1b[?2004l\x1b[?1049l"


class Keyboard:
    """Splits input into keys. `read_text` blocks until input arrives, or raises EOFError."""

    def __init__(self, read_text: Callable[[], str]) -> None:
        self._read_text = read_text
        self._pending_keys: deque[str] = deque()

    def read_key(self) -> str:
        """Return the next key. Raise EOFError on Ctrl-D or when the terminal is closed."""
        text = ""
        while not self._pending_keys:
            text += self._read_text()
            if text.count(_PASTE_START) <= text.count(_PASTE_END):
                self._pending_keys += _KEY_PATTERN.findall(text)
        if (key := self._pending_keys.popleft()) == "\x04":
            raise EOFError
        return key

    def read_line(self, prompt: str) -> str | None:
        """Show `prompt` and return the text typed before Enter, or None after Escape."""
        text = ""
        while True:
            max_width = shutil.get_terminal_size().columns - 1
            print(f"\r\x1b[K{f'{prompt}: {text}'[-max_width:]}", end="", flush=True)
            key = self.read_key()
            if key in ("\r", "\n", ESCAPE):
                return None if key == ESCAPE else text.strip()
            if key in ("\x7f", "\b"):
                text = text[:-1]
            elif key.startswith(_PASTE_START):
                pasted = key.removeprefix(_PASTE_START).removesuffix(_PASTE_END)
                text += "".join(char if char.isprintable() else " " for char in pasted)
            elif key.isprintable():
                text += key


def draw_screen(lines: Sequence[str]) -> None:
    """Clear the screen and print `lines`."""
    print("\x1b[H\x1b[2J" + "\n".join(lines), flush=True)


@contextmanager
def enter_full_screen() -> Iterator[Keyboard]:
    """Switch to the alternate screen and yield a `Keyboard` that preserves type-ahead input."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError(
            "`review` needs a terminal. Elsewhere use `accept` and `reject`,"
            " or `export candidates` and `import decisions`."
        )
    with read_unbuffered() as read_text:
        try:
            print(_ENTER_FULL_SCREEN, end="")
            yield Keyboard(read_text)
        finally:
            print(_LEAVE_FULL_SCREEN, end="", flush=True)
