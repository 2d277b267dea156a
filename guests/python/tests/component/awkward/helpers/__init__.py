"""A package that is first imported inside a function."""
