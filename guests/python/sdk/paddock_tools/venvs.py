"""A virtual environment in the project's `.paddock` folder."""

import os
import subprocess
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import ToolError, say
from .stamp import Stamp


class Venv:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    @property
    def site_packages(self) -> str:
        scheme = "nt" if os.name == "nt" else "posix_prefix"
        return sysconfig.get_path("purelib", scheme, {"base": str(self._folder)})

    def provide(self, requirements: Sequence[str]) -> None:
        """Makes it hold just these, for the Python that is running."""
        stamp = Stamp(self._folder / "stamp", requirements, sys.version, sys.base_prefix)
        if stamp.is_current() and self.python.exists():
            return
        say(f"Installing {', '.join(requirements)}")
        stamp.clear()
        created = _captured([sys.executable, "-I", "-m", "venv", "--clear", self._folder], {})
        if created.returncode:
            raise ToolError(
                "a virtual environment could not be created; on Debian and Ubuntu, install "
                f"python3-venv\n{created.stdout.strip()}"
            )
        self.pip("install", "--", *requirements)
        stamp.write()

    def pip(self, command: str, *arguments: str | Path) -> None:
        options = ("--quiet", "--disable-pip-version-check", "--no-input")
        done = self.run("-m", "pip", command, *options, *arguments)
        if done.returncode:
            raise ToolError(f"`pip {command}` failed:\n{done.stdout.strip()}")

    def run(self, *arguments: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
        """Runs its Python in isolation, so that none of the project's files shadows a module."""
        return _captured([self.python, "-I", *arguments], variables)


def _captured(
    command: Sequence[str | Path], variables: Mapping[str, str]
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        env={**os.environ, "PIP_USER": "0", **variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
