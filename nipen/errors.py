"""The error that users are meant to read."""


class NipenError(ValueError):
    """Bad input or settings. The message names the cause and the fix."""
