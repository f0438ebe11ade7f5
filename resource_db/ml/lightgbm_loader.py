"""Importing LightGBM, whose wheels leave the OpenMP library to the operating system."""

import sys
from importlib import import_module

from ..errors import UsageError
from ..messages import Remedy, ShellCommand


def require_lightgbm() -> None:
    """Import LightGBM, or raise a UsageError that names the missing library and its remedy."""
    try:
        import_module("lightgbm")
    except OSError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        problem = f"LightGBM cannot load the system's OpenMP library: {cause}."
        raise UsageError(problem, _get_openmp_remedy()) from error


def _get_openmp_remedy() -> Remedy:
    remedies = {
        "darwin": Remedy(t"Run {ShellCommand('brew install libomp')}."),
        "win32": Remedy("Install the Microsoft Visual C++ Redistributable."),
    }
    apt, dnf = ShellCommand("apt install libgomp1"), ShellCommand("dnf install libgomp")
    return remedies.get(sys.platform, Remedy(t"As root, run {apt} or {dnf}."))
