"""Unpacks the author's dependencies into a folder, as pure Python."""

import re
import shutil
import tempfile
import zipfile
from pathlib import Path

from . import ToolError, say
from .project import Project, package_name
from .stamp import Stamp
from .venvs import Venv

_COMPONENT_PYTHON = "3.14"
_NATIVE_FILE = re.compile(r"\.(so(\.[\d.]+)?|pyd|dylib|dll)$")
# Of what a wheel keeps aside, only libraries are of use: not scripts or headers.
_ASIDE = re.compile(r"[^/]+\.data/(?P<library>(purelib|platlib)/)?")


def provide(project: Project, venv: Venv) -> Path:
    """Fetches them again only when the list changes, or when one is a folder that may have."""
    folder = project.workshop / "dependencies"
    settings = (project.dependencies, project.without_native_code, _COMPONENT_PYTHON)
    stamp = Stamp(project.workshop / "dependencies.stamp", settings)
    has_local = any("file:" in requirement for requirement in project.dependencies)
    if stamp.is_current() and folder.is_dir() and not has_local:
        return folder
    stamp.clear()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    if project.dependencies:
        say(f"Fetching {', '.join(project.dependencies)}")
        with tempfile.TemporaryDirectory(dir=project.workshop) as wheels:
            for wheel in _pure_wheels(project, venv, Path(wheels)):
                _unpack(wheel, folder)
    stamp.write()
    return folder


def _pure_wheels(project: Project, venv: Venv, folder: Path) -> list[Path]:
    # Asking pip for pure wheels from the start would make it settle, silently, for old releases.
    venv.pip("wheel", "--wheel-dir", folder, "--", *project.dependencies)
    has_fallback = set(map(package_name, project.without_native_code))
    refused = []
    for wheel in sorted(folder.glob("*.whl")):
        name, version = wheel.name.split("-")[:2]
        name = package_name(name)
        if wheel.name.endswith("-any.whl") or name in has_fallback:
            continue
        if _fetch_pure(venv, f"{name}=={version}", folder):
            wheel.unlink()
        else:
            refused.append(f"{name} {version}{_needed_by(name, folder)}")
    if refused:
        raise ToolError(
            f"native code cannot be bundled, and there is some in {'; '.join(refused)}.\n"
            "Use a pure-Python package. If this one also works without its native code, list it "
            'in pyproject.toml, as `without-native-code = ["..."]` under `[tool.paddock]`.'
        )
    return sorted(folder.glob("*.whl"))


def _fetch_pure(venv: Venv, release: str, folder: Path) -> bool:
    """Many packages publish a pure wheel beside their compiled ones."""
    pure = ("--only-binary=:all:", "--platform=any", f"--python-version={_COMPONENT_PYTHON}")
    try:
        venv.pip("download", "--no-deps", *pure, "--dest", folder, release)
    except ToolError:
        return False
    return True


def _needed_by(name: str, folder: Path) -> str:
    dependents = [
        package_name(wheel.name.split("-")[0])
        for wheel in sorted(folder.glob("*.whl"))
        if name in _requirements(wheel)
    ]
    return f" (needed by {', '.join(dependents)})" if dependents else ""


def _requirements(wheel: Path) -> set[str]:
    with zipfile.ZipFile(wheel) as archive:
        path = next(name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
        metadata = archive.read(path).decode(errors="replace")
    listed = re.findall(r"^Requires-Dist:(.*)", metadata, re.MULTILINE)
    return {package_name(requirement) for requirement in listed if "extra ==" not in requirement}


def _unpack(wheel: Path, folder: Path) -> None:
    """`pip install` would add scripts and records that hold this machine's paths."""
    with zipfile.ZipFile(wheel) as archive:
        for member in archive.infolist():
            aside = _ASIDE.match(member.filename)
            unusable = _NATIVE_FILE.search(member.filename) or (aside and not aside["library"])
            if member.is_dir() or unusable:
                continue
            if aside:
                member.filename = member.filename[aside.end() :]
            archive.extract(member, folder)
