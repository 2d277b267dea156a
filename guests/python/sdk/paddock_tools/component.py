"""Turns a project into a component, with componentize-py."""

import json
import shutil
import tempfile
from pathlib import Path

from . import SDK, ToolError, dependencies, project, say, sources
from .stamp import Stamp
from .venvs import Venv

COMPONENTIZE_PY = "componentize-py==0.25.1"

# Its own script names its interpreter by an absolute path, and so breaks when the project moves.
_COMPONENTIZE = "import componentize_py; componentize_py.script()"
_EXPORTS = "paddock_sdk._component.exports"


def build(folder: Path, output: Path) -> None:
    manifest = project.read(folder)
    authored = sources.collect(manifest)
    venv = Venv(manifest.workshop / "build")
    venv.provide([COMPONENTIZE_PY])
    settings = {key: getattr(manifest, key) for key in ("module", "version", "description")}
    # The component sees these as `/0`, `/1` and `/2`, and sees nothing else of this machine.
    folders = {
        "sdk": {**_sdk_files(), "settings.json": json.dumps(settings).encode()},
        "sources": authored,
        "dependencies": _read(dependencies.provide(manifest, venv)),
    }
    built = manifest.workshop / "service.wasm"
    stamp = Stamp(built.with_suffix(".stamp"), COMPONENTIZE_PY, folders, _read(SDK / "wit"))
    if stamp.is_current() and built.is_file():
        say("Nothing has changed")
    else:
        say(f"Building the module `{manifest.module}`")
        stamp.clear()
        with tempfile.TemporaryDirectory(dir=manifest.workshop) as stage:
            _componentize(venv, folders, Path(stage)).replace(built)
        stamp.write()
    output.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(built, output)


def _read(folder: Path) -> dict[str, bytes]:
    paths = sources.files_under(folder)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _sdk_files() -> dict[str, bytes]:
    return {f"paddock_sdk/{name}": data for name, data in _read(SDK / "paddock_sdk").items()}


def _componentize(venv: Venv, folders: dict[str, dict[str, bytes]], stage: Path) -> Path:
    for folder, files in folders.items():
        (stage / folder).mkdir()
        for name, contents in files.items():
            path = stage / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents)
    # It adds the packages of `VIRTUAL_ENV`, or else the machine's, so it gets one that has none.
    (stage / "empty/lib/site-packages").mkdir(parents=True)
    output = stage / "service.wasm"
    done = venv.run(
        *("-c", _COMPONENTIZE, "--quiet", "--wit-path", SDK / "wit", "--world", "full"),
        *("componentize", _EXPORTS, "--output", output),
        *(f"--python-path={stage / folder}" for folder in folders),
        VIRTUAL_ENV=str(stage / "empty"),
        RUST_BACKTRACE="0",
    )
    if done.returncode:
        failure = stage / "sdk/failure.txt"
        if failure.is_file():
            raise ToolError(failure.read_text(encoding="utf-8"))
        raise ToolError(f"componentize-py failed:\n{done.stdout.strip()}")
    return output
