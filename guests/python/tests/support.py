"""What several test files share."""

from paddock_sdk import service
from paddock_sdk.testing import FakeHost


def hosting(*functions, config=None):
    """A fake host for a service made of these functions."""
    members = {function.__name__: function for function in functions}
    return FakeHost(service(type("TestService", (), members)), config=config)


def write(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
