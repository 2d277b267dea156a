"""The fakes of `secrets` and `secret_store`."""

import re

from .. import secret_store, secrets
from ..errors import Denied, Invalid, Unavailable

_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_LONGEST_VALUE = 64 * 1024


class FakeSecrets(secrets.Interface):
    def __init__(self) -> None:
        self._secrets: dict[str, tuple[str | None, bool]] = {}

    def grant(self, name: str, value: str | None, *, reveal: bool = True) -> None:
        """Gives the binding a secret. `None` is one whose value is not set."""
        self._secrets[name] = (value, reveal)

    def names(self) -> list[str]:
        return list(self._secrets)

    def reveal(self, name: str) -> str:
        value, revealed = self._secrets.get(name, (None, False))
        if not revealed:
            raise Denied(f"the secret `{name}` is not revealed; use `host.secrets.grant`")
        if value is None:
            raise Unavailable(f"the secret `{name}` is not set")
        return value


class FakeSecretStore(secret_store.Interface):
    """A test may read and change `values`."""

    def __init__(self) -> None:
        self.values: dict[str, str] = {}
        self._granted = False

    def grant(self) -> None:
        """Does what `secret-store = true` does."""
        self._granted = True

    def names(self) -> list[str]:
        self._check_grant()
        return sorted(self.values)

    def add(self, name: str, value: str) -> None:
        self._check_grant()
        if not _NAME.fullmatch(name):
            raise Invalid("a secret's name is 1 to 64 ASCII letters, digits, `_` and `-`")
        if name in self.values:
            raise Invalid(f"the secret `{name}` is already set")
        if not 0 < len(value.encode()) <= _LONGEST_VALUE:
            raise Invalid("a secret's value is 1 byte to 64 KiB")
        self.values[name] = value

    def _check_grant(self) -> None:
        if not self._granted:
            raise Denied("the store of secrets is not granted; use `host.secret_store.grant`")
