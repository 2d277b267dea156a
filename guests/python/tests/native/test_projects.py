from pathlib import Path

import pytest
from paddock_tools import ToolError, component, project, sources, unit_tests

from support import write


def bundled(folder, manifest="", **files):
    write(folder, {"pyproject.toml": manifest, **files})
    return set(sources.collect(project.read(folder)))


def test_only_what_is_imported_or_included_is_bundled(tmp_path):
    wanted = {
        "service.py": "\ufeffimport os, first as f\r\ndef f():\r\n    from package.a import b\r\n",
        "first.py": "if True: import loose.module\n",
        "package/__init__.py": "",
        "package/table.csv": "",
        "loose/module.py": "",
        "prompts/a.txt": "",
    }
    unwanted = [".env", "deploy.py", "test_service.py", "package/.env", "loose/notes.txt"]
    manifest = '\ufeff[tool.paddock]\r\ninclude = ["prompts"]\r\n'
    assert bundled(tmp_path, manifest, **wanted, **dict.fromkeys(unwanted, "")) == set(wanted)


def test_the_module_may_be_in_a_package_under_src(tmp_path):
    files = {"src/crm/__init__.py": "", "src/crm/main.py": ""}
    found = bundled(tmp_path, 'tool.paddock.module = "crm.main"', **files)
    assert found == {"crm/__init__.py", "crm/main.py"}


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("[project", "pyproject.toml: "),
        ("project = 1", "must be a table"),
        ("project.dependencies = 'a'", "`project.dependencies` must be an array"),
        ("project.dynamic = ['dependencies']", "not dynamic"),
        ("project.dependencies = ['Paddock_SDK>=1']", "a stranger's"),
        ("dependency-groups.dev = ['paddock']", "a stranger's"),
        ("tool.paddock.modul = 'a'", "has no `modul`"),
        ("tool.paddock.module = 'other'", "there is no other.py"),
        ("tool.paddock.module = 'calendar'", "rename your module `calendar`"),
        ("tool.paddock.include = ['../a']", "outside the project"),
        ("tool.paddock.include = ['*.txt']", "matches nothing"),
    ],
)
def test_a_wrong_manifest_is_explained(tmp_path, manifest, message):
    with pytest.raises(ToolError) as raised:
        bundled(tmp_path, manifest, **{"service.py": "", "calendar.py": ""})
    assert message in str(raised.value)


def test_authors_get_the_tools_that_the_sdk_is_tested_with():
    pinned = (Path(__file__).parents[2] / "requirements.txt").read_text().split()
    assert {component.COMPONENTIZE_PY, *unit_tests.TEST_TOOLS} <= set(pinned)
