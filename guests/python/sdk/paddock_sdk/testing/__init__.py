"""A fake host, for testing a service natively. What a test did not set up is `Denied`."""

from .host import FakeHost
from .process import Run

__all__ = ["FakeHost", "Run"]
