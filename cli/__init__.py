"""The command line. Each command parses its arguments, calls the API and prints the result."""

import gc
import io
import logging
import os
import sys
from typing import NoReturn

from resource_db import FramelexError

from .passwords import reject_misplaced_passwords
from .progress import escape_controls
from .root import app

SIGINT_EXIT_STATUS = 130
SIGPIPE_EXIT_STATUS = 141


def main() -> None:
    """Run the command in `sys.argv`, reporting expected errors without a traceback."""
    # Objects created during start-up live until exit, so exclude them from garbage collection.
    gc.freeze()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # These libraries log, with a traceback, the exceptions that they then raise.
    for library in ("sqlalchemy", "psycopg"):
        logging.getLogger(library).addHandler(logging.NullHandler())
    try:
        _run_command()
    except BrokenPipeError:
        _discard_stdout()
        sys.exit(SIGPIPE_EXIT_STATUS)
    except FramelexError as error:
        _exit_with_error(str(error))
    except OSError as error:
        _discard_stdout()
        _exit_with_error(f"{error.filename or 'Cannot write'}: {error.strerror or error}.")
    except UnicodeEncodeError:
        _exit_with_error("An argument is not UTF-8 text.")
    except MemoryError:
        _exit_with_error("There is not enough memory for this. Nothing was changed.")
    finally:
        # PyTorch's compiler prints leak warnings if its objects are not collected.
        if "torch" not in sys.modules:
            gc.freeze()


def _exit_with_error(message: str) -> NoReturn:
    sys.exit(f"Error: {escape_controls(message)}")


def _run_command() -> None:
    try:
        reject_misplaced_passwords(sys.argv[1:])
        app(prog_name="framelex")
    except Exception as error:
        if not _is_caused_by_interrupt(error):
            raise
        sys.exit(SIGINT_EXIT_STATUS)
    finally:
        sys.stdout.flush()


def _is_caused_by_interrupt(error: BaseException | None) -> bool:
    """Return whether `error` arose while handling a KeyboardInterrupt, as in a failed cleanup."""
    if error is None:
        return False
    return isinstance(error, KeyboardInterrupt) or _is_caused_by_interrupt(error.__context__)


def _discard_stdout() -> None:
    """Redirect standard output to the null device, so that the flush at exit cannot fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
