"""Builds the project in this folder into a component: `python3 paddock-sdk/build.py OUT.wasm`."""

import sys
from pathlib import Path

# The SDK's folder is committed, so it gets no caches.
sys.dont_write_bytecode = True

from paddock_tools import run  # noqa: E402


def main() -> int:
    from paddock_tools.component import build

    if len(sys.argv) != 2:
        print("usage: python3 paddock-sdk/build.py OUT.wasm", file=sys.stderr)
        return 2
    build(Path.cwd(), Path(sys.argv[1]))
    return 0


if __name__ == "__main__":
    run(main)
