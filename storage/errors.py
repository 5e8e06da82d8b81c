"""The error that users are meant to read."""


class StorageError(ValueError):
    """A file that cannot be read or written. The message names it, the cause and the fix."""
