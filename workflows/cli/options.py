"""Arguments and options that mean the same in every command."""

from typing import Annotated

import typer

Data = Annotated[str, typer.Argument(metavar="DATA", help="A dataset made by `ingest`.")]
Run = Annotated[str, typer.Argument(metavar="RUN", help="A run made by `fit`.")]
OutFolder = Annotated[str, typer.Option("--out", metavar="DIR", help="The folder to write.")]
OutFile = Annotated[str, typer.Option("--out", metavar="FILE", help="The file to write.")]
Force = Annotated[bool, typer.Option("--force", help="Replace existing output.")]
Seed = Annotated[int, typer.Option("--seed", min=0, max=2**32 - 1, help="The random seed.")]
Device = Annotated[
    str, typer.Option("--device", help="auto (a GPU where there is one), cpu or cuda.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A hyperparameter. May be repeated."),
]
ConfigFile = Annotated[
    str | None,
    typer.Option("--config", metavar="FILE", help="Hyperparameters, as YAML or JSON."),
]
Model = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME", help="nipen-plus (the default), nipen-pgm, irt, …"),
]
