import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


class Project:
    """A copy of `awkward`, with the SDK as it is in this checkout."""

    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(HERE / "awkward", folder)
        shutil.copytree(HERE.parents[1] / "sdk", folder / "paddock-sdk")

    def build(self, **variables):
        return subprocess.run(
            [sys.executable, "paddock-sdk/build.py", "build/service.wasm"],
            cwd=self.folder,
            env={**os.environ, **variables},
            capture_output=True,
            text=True,
        )


class Session:
    """One `paddock serve`, and so one instance."""

    def __init__(self, folder):
        self._process = subprocess.Popen(
            [os.environ["PADDOCK_BIN"], "--config", folder / "paddock.toml", "serve"],
            env={**os.environ, "PADDOCK_HOME": str(folder.parent / "home")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        client = {"name": "test", "version": "0"}
        self._ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)

    def call(self, method, **arguments):
        return self._ask("tools/call", name=f"AwkwardService_Dev_{method}", arguments=arguments)

    def data(self, method, **arguments):
        return json.loads(self.call(method, **arguments)["content"][0]["text"])

    def close(self):
        """Returns the log."""
        if self._process.returncode is None:
            _, self._log = self._process.communicate()
        return self._log

    def _ask(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        replies = map(json.loads, self._process.stdout)
        return next(reply for reply in replies if "id" in reply)["result"]


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("built") / "a private földer")
    (project.folder / ".env").write_text("KEY=a-private-file")
    done = project.build(PRIVATE="a-private-variable", TZ="Asia/Tokyo")
    assert done.returncode == 0, done.stderr
    return project


@pytest.fixture
def unbuilt(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture(scope="session")
def session(built):
    session = Session(built.folder)
    yield session
    session.close()


@pytest.fixture
def another_session(built):
    session = Session(built.folder)
    yield session
    session.close()
