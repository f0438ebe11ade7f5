"""gensim, with a Python of its own from conda-forge: pip finds no build of it for ours.

`make .venv/peers` installs it.
"""

import asyncio
import sys
from pathlib import Path

PREFIX = Path(sys.prefix) / "gensim"
PYTHON = PREFIX / "bin" / "python"

if __name__ == "__main__":
    import rattler

    here = rattler.VirtualPackage.detect()
    records = asyncio.run(rattler.solve(["conda-forge"], ["gensim>=4.4"], virtual_packages=here))
    asyncio.run(rattler.install(records, PREFIX, show_progress=False))
