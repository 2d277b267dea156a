"""A fake host, for testing a service natively. What a test did not set up is `Denied`."""

from .host import FakeHost

__all__ = ["FakeHost"]
