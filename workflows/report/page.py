"""One HTML file from a template, its tables, the page's scripts and the charting library."""

import base64
from collections.abc import Mapping
from importlib import metadata, resources

import jinja2
import polars as pl
import polars.selectors as cs
from plotly.offline import get_plotlyjs

_STATIC = resources.files(__package__) / "static"
_DECIMALS = 4
_LONGEST_TEXT = 240


def render(name: str, tables: Mapping[str, pl.DataFrame], **context: object) -> bytes:
    """The page `name`. Its scripts read `tables`; its template reads `context`."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    page = templates.get_template(f"{name}.html").render(
        context,
        name=name,
        tables={key: _columns(table) for key, table in tables.items()},
        modules=_modules("shared") | _modules(name),
        style=(_STATIC / "page.css").read_text(encoding="utf-8"),
        plotly=get_plotlyjs(),
        version=metadata.version("nipen"),
    )
    return page.encode()


def shortened(column: str, longest: int = _LONGEST_TEXT) -> pl.Expr:
    """A title can run to pages, and the page's size must not."""
    text = pl.col(column)
    cut = text.str.head(longest - 1).str.replace(r"\W+\w{0,20}$", "") + "…"
    return pl.when(text.str.len_chars() > longest).then(cut).otherwise(text)


def as_text(packed: bytes) -> str:
    return base64.b64encode(packed).decode()


def _columns(table: pl.DataFrame) -> dict[str, list]:
    numbers = cs.float().cast(pl.Float64)
    table = table.with_columns(pl.when(numbers.is_finite()).then(numbers.round(_DECIMALS)))
    return table.with_columns(cs.date().cast(pl.String)).to_dict(as_series=False)


def _modules(folder: str) -> dict[str, str]:
    """An import map, by which the scripts stay modules though they share a file."""
    files = sorted((_STATIC / folder).iterdir(), key=lambda file: file.name)
    return {
        f"{folder}/{file.name}": f"data:text/javascript;base64,{as_text(file.read_bytes())}"
        for file in files
        if file.name.endswith(".js")
    }
