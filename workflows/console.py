"""Where words go: results to stdout; progress, notices and errors to stderr."""

import logging

from rich.console import Console

# Markup is off, so that a user's text is printed as it is.
results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
messages = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

# Workflows give notices with `log.info` and `log.warning`; the CLI shows both.
log = logging.getLogger("nipen")


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            messages.print(f"Warning: {record.getMessage()}", style="yellow")
        else:
            messages.print(record.getMessage())


def show_notices() -> None:
    log.handlers = [_Notices()]
    log.setLevel(logging.INFO)
    log.propagate = False
