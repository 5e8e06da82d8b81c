"""The `nipenctl` command, and the one place where an error becomes a message."""

import sys

import typer

from nipen.errors import NipenError
from storage.errors import StorageError
from workflows.console import messages, show_notices

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)


@app.callback()
def nipenctl() -> None:
    """Ideal points, influence and vote forecasts for any legislature.

    Example: `nipenctl demo`
    """
    show_notices()


def main() -> None:
    try:
        app(prog_name="nipenctl")
    except (NipenError, StorageError, OSError) as error:
        messages.print(f"Error: {error}", style="red")
        sys.exit(1)


if __name__ == "__main__":
    main()
