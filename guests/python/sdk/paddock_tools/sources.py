"""Chooses which of the author's files go into the component.

Whoever gets a component can read them, so it is only what the service imports or includes.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from . import ToolError
from .project import Project

# Not `ast`: the component's Python may know syntax that this one does not.
_IMPORT = re.compile(
    r"(?:^|[:;])[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))",
    re.MULTILINE,
)


def collect(project: Project) -> dict[str, bytes]:
    """Each file's contents, by its path from the folder that it is imported from."""
    entry = project.module.partition(".")[0]
    paths = [*_module(project, entry), *_included(project)]
    if not any(_module(project, entry)):
        raise ToolError(
            f"there is no {entry}.py; name the service's module in pyproject.toml, "
            'as `module = "..."` under `[tool.paddock]`'
        )
    files: dict[str, bytes] = {}
    seen = {entry}
    while paths:
        path = paths.pop()
        contents = files[_bundled_path(project, path)] = path.read_bytes()
        if path.suffix == ".py":
            for name in set(_imported_names(contents)) - seen:
                seen.add(name)
                paths += _module(project, name)
    return dict(sorted(files.items()))


def files_under(folder: Path) -> Iterator[Path]:
    """Leaves out hidden files and caches."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__pycache__":
            continue
        if path.is_dir():
            yield from files_under(path)
        elif path.is_file():
            yield path


def _module(project: Project, name: str) -> list[Path]:
    """The files of a top-level module or package, if it is the author's."""
    for root in project.import_roots:
        folder, file = root / name, root / f"{name}.py"
        if (folder / "__init__.py").is_file() or file.is_file():
            if name in sys.stdlib_module_names:
                raise ToolError(f"rename your module `{name}`: the standard library has that name")
            return list(files_under(folder)) if (folder / "__init__.py").is_file() else [file]
        # A folder with no `__init__.py` can be imported too, but may be there for other reasons.
        if folder.is_dir() and name not in sys.stdlib_module_names:
            return [path for path in files_under(folder) if path.suffix == ".py"]
    return []


def _included(project: Project) -> Iterator[Path]:
    for pattern in project.include:
        if not pattern or Path(pattern).is_absolute() or ".." in Path(pattern).parts:
            raise ToolError(f"pyproject.toml: `include` has `{pattern}`, outside the project")
        matches = sorted(project.folder.glob(pattern))
        if not matches:
            raise ToolError(f"pyproject.toml: `include` has `{pattern}`, which matches nothing")
        for match in matches:
            yield from files_under(match) if match.is_dir() else [match]


def _bundled_path(project: Project, path: Path) -> str:
    root = next(root for root in reversed(project.import_roots) if path.is_relative_to(root))
    return path.relative_to(root).as_posix()


def _imported_names(source: bytes) -> Iterator[str]:
    text = re.sub(r"\\\r?\n", " ", source.decode("utf-8-sig", errors="replace"))
    for package, modules in _IMPORT.findall(text):
        for module in (package or modules).split(","):
            yield from re.findall(r"\w+", module)[:1]
