"""Runs pytest natively, with the project's dependencies and the SDK at hand."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from . import SDK, project
from .venvs import Venv

TEST_TOOLS = ("pytest==9.2.0", "jsonschema==4.26.0")


def run_pytest(folder: Path, arguments: Sequence[str]) -> int:
    manifest = project.read(folder)
    wanted = [*manifest.dependencies, *manifest.test_dependencies]
    chosen = set(map(project.package_name, wanted))
    tools = [tool for tool in TEST_TOOLS if project.package_name(tool) not in chosen]
    venv = Venv(manifest.workshop / "test")
    venv.provide([*tools, *wanted])
    variables = {
        "PYTHONPATH": os.pathsep.join(map(str, [*manifest.import_roots, SDK])),
        "PYTHONPYCACHEPREFIX": str(manifest.workshop / "bytecode"),
    }
    command = [str(venv.python), "-m", "pytest", *arguments]
    return subprocess.run(command, env={**os.environ, **variables}, check=False).returncode
