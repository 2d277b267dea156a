"""Runs pytest on the project in this folder: `python3 paddock-sdk/test.py [ARGUMENTS]`."""

import sys
from pathlib import Path

# The SDK's folder is committed, so it gets no caches.
sys.dont_write_bytecode = True

from paddock_tools import run  # noqa: E402


def main() -> int:
    from paddock_tools.unit_tests import run_pytest

    return run_pytest(Path.cwd(), sys.argv[1:])


if __name__ == "__main__":
    run(main)
