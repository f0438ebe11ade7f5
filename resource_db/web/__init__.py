"""The workbench: server-rendered pages over the same API as the command line."""

from .app import create_app
from .context import PageReporter
from .server import serve
from .site import Site

__all__ = ["PageReporter", "Site", "create_app", "serve"]
