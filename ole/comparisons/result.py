"""What `fit` returns."""

from typing import Any

import polars as pl

from ole.comparisons.tally import Array


class Fit(dict[str, Any]):
    """The keys that `ole fit --json` prints, and beside them a data frame and the draws."""

    draws: Array
    """Joint draws of the scores from the posterior: one a row, in the order of `items`."""

    @property
    def frame(self) -> pl.DataFrame:
        """The `items` as a Polars data frame, best first."""
        return pl.DataFrame(self["items"], infer_schema_length=None)

    def __repr__(self) -> str:
        top = ", ".join(f"{item['name'][:30]!r} {item['score']:.2f}" for item in self["items"][:3])
        more = ", …" if len(self["items"]) > 3 else ""
        return (
            f"<Fit of {len(self['items']):,} items to {self['comparisons']:,} comparisons: "
            f"{top}{more}; warnings: {len(self['warnings'])}>"
        )
