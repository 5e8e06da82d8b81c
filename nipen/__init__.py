"""Ideal points, influence and vote forecasts for any legislature.

    run = nipen.fit("congress", "run")
    run.table("ideal-points")

The names in `__all__` are the whole of the public API. Every submodule is internal.
"""

from typing import TYPE_CHECKING, Any

from nipen.errors import NipenError

if TYPE_CHECKING:
    from workflows.api import Forecast, Run, fit, ingest, load

__all__ = ["Forecast", "NipenError", "Run", "fit", "ingest", "load"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # On first use, so that a model can be imported where Polars and scikit-learn are not.
        if name not in __all__:
            raise AttributeError(f"module 'nipen' has no attribute '{name}'")
        from workflows import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return __all__
