"""What `build.py` and `test.py` are made of. This file alone must load on an older Python."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

SDK = Path(__file__).resolve().parent.parent
_OLDEST_PYTHON = (3, 10)


class ToolError(Exception):
    """Something that the author has to put right. It is shown without a traceback."""


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


def run(main: Callable[[], int]) -> NoReturn:
    if sys.version_info < _OLDEST_PYTHON:
        sys.exit(f"error: Python 3.10 or later is needed, and this is {sys.version.split()[0]}")
    try:
        sys.exit(main())
    except (ToolError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
