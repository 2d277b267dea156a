import sys

from support import write


def test_nothing_of_the_builder_is_in_the_component(built):
    component = (built.folder / "build/service.wasm").read_bytes()
    for private in ("a private f", "a-private-variable", sys.prefix):
        assert private.encode() not in component
    # The names in the archive are not compressed, though the contents are.
    assert b"1/helpers/words.txt" in component
    assert b"1/.env" not in component


def test_a_rebuild_does_no_work_and_leaves_the_sdk_clean(built):
    write(built.folder, {"test_other.py": "import service"})
    assert built.build().stderr == "Nothing has changed\n"
    assert list((built.folder / "paddock-sdk").rglob("__pycache__")) == []


def test_mistakes_stop_the_build_with_their_cause(unbuilt):
    write(unbuilt.folder, {"pyproject.toml": 'project.dependencies = ["jinja2==3.1.6"]'})
    native = unbuilt.build()
    assert native.returncode == 1
    assert "native code cannot be bundled, and there is some in markupsafe" in native.stderr
    assert "(needed by jinja2)" in native.stderr

    source = "from paddock_sdk import service\n@service\nclass S:\n def to_a(self, x) -> str: ..."
    write(unbuilt.folder, {"pyproject.toml": "", "service.py": source})
    unhinted = unbuilt.build()
    assert unhinted.returncode == 1
    assert unhinted.stderr.endswith("error: S.to_a: `x` needs a type hint, such as `x: str`\n")
    assert not (unbuilt.folder / "build").exists()
