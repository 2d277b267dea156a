"""What a service expects to be granted. A need informs the operator and grants nothing."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Need:
    """One entry of `@service(needs=[...])`."""

    kind: str
    name: str
    purpose: str
    optional: bool = False
    write: bool = False


def root(path: str, purpose: str, *, write: bool = False, optional: bool = False) -> Need:
    """A folder, by the path that the service uses for it."""
    return Need("root", path, purpose, optional, write)


def http(url: str, purpose: str, *, optional: bool = False) -> Need:
    """A server, such as `https://api.example.com`."""
    return Need("http", url, purpose, optional)


def tcp(address: str, purpose: str, *, optional: bool = False) -> Need:
    """A host and port, such as `db.internal:5432`."""
    return Need("tcp", address, purpose, optional)


def env(name: str, purpose: str, *, optional: bool = False) -> Need:
    """An environment variable."""
    return Need("env", name, purpose, optional)


def upstream(name: str, purpose: str, *, optional: bool = False) -> Need:
    """An MCP server, by the name that the service uses for it."""
    return Need("upstream", name, purpose, optional)


def secret(name: str, purpose: str, *, optional: bool = False) -> Need:
    """One of the binding's secrets."""
    return Need("secret", name, purpose, optional)


def program(name: str, purpose: str, *, optional: bool = False) -> Need:
    """A program to run, such as `git`."""
    return Need("program", name, purpose, optional)


def service(method: str, purpose: str, *, optional: bool = False) -> Need:
    """Another binding's method, as `Binding.Method`."""
    return Need("service", method, purpose, optional)


def public(route: str, purpose: str, *, optional: bool = False) -> Need:
    """A route of the web module that takes requests with no token, such as `/hooks/`."""
    return Need("public", route, purpose, optional)


def directory(purpose: str, *, optional: bool = False) -> Need:
    """The list of the host's bindings."""
    return Need("directory", "directory", purpose, optional)
