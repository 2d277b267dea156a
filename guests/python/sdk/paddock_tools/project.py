"""Reads an author's `pyproject.toml`."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from . import ToolError
from .venvs import Venv

T = TypeVar("T")

_SETTINGS = ("module", "include", "without-native-code")
_OUR_NAMES = ("paddock", "paddock-sdk", "paddock-tools")
_TOML_TYPES: dict[type, str] = {str: "a string", list: "an array", dict: "a table"}
_TOMLI = "tomli==2.2.1"


@dataclass(frozen=True)
class Project:
    folder: Path
    version: str
    description: str
    dependencies: list[str]
    test_dependencies: list[str]
    module: str
    include: list[str]
    without_native_code: list[str]

    @property
    def workshop(self) -> Path:
        return _workshop(self.folder)

    @property
    def import_roots(self) -> list[Path]:
        return [self.folder, self.folder / "src"]


def read(folder: Path) -> Project:
    manifest = _parse(folder)
    unknown = _value(manifest, "tool.paddock", dict[str, Any]()).keys() - set(_SETTINGS)
    if unknown:
        known = ", ".join(_SETTINGS)
        raise ToolError(f"pyproject.toml: `tool.paddock` has no `{min(unknown)}`, only {known}")
    if "dependencies" in _strings(manifest, "project.dynamic"):
        raise ToolError("pyproject.toml: `project.dependencies` must be listed, not dynamic")
    return Project(
        folder,
        version=_value(manifest, "project.version", "0.0.0"),
        description=_value(manifest, "project.description", ""),
        dependencies=_requirements(manifest, "project.dependencies"),
        test_dependencies=_requirements(manifest, "dependency-groups.dev"),
        module=_value(manifest, "tool.paddock.module", "service"),
        include=_strings(manifest, "tool.paddock.include"),
        without_native_code=_strings(manifest, "tool.paddock.without-native-code"),
    )


def package_name(requirement: str) -> str:
    """The name at the start of a requirement, as a registry compares it."""
    name = re.split(r"[^\w.-]", requirement.strip())[0]
    return re.sub(r"[-_.]+", "-", name).lower()


def _workshop(folder: Path) -> Path:
    """Where tools and caches go."""
    workshop = folder / ".paddock" / "python"
    workshop.mkdir(parents=True, exist_ok=True)
    return workshop


def _parse(folder: Path) -> dict[str, Any]:
    path = folder / "pyproject.toml"
    if not path.is_file():
        raise ToolError(f"there is no pyproject.toml in {folder}; run this in the project's folder")
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        venv = Venv(_workshop(folder) / "toml")
        venv.provide([_TOMLI])
        sys.path.append(venv.site_packages)
        import tomli as tomllib
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ToolError(f"pyproject.toml: {error}") from None


def _value(manifest: dict[str, Any], path: str, default: T) -> T:
    value: object = manifest
    for key in path.split("."):
        if not isinstance(value, dict):
            raise ToolError(f"pyproject.toml: what holds `{path}` must be a table")
        if key not in value:
            return default
        value = value[key]
    if not isinstance(value, type(default)):
        raise ToolError(f"pyproject.toml: `{path}` must be {_TOML_TYPES[type(default)]}")
    return value


def _strings(manifest: dict[str, Any], path: str) -> list[str]:
    items = _value(manifest, path, list[Any]())
    if not all(isinstance(item, str) for item in items):
        raise ToolError(f"pyproject.toml: `{path}` must hold only strings")
    return items


def _requirements(manifest: dict[str, Any], path: str) -> list[str]:
    requirements = _strings(manifest, path)
    for name in map(package_name, requirements):
        if name in _OUR_NAMES:
            raise ToolError(
                f"pyproject.toml: remove `{name}` from `{path}`. The SDK is the paddock-sdk "
                "folder, and a package of that name on a registry is a stranger's."
            )
    return requirements
