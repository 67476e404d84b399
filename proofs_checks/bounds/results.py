"""What `regret_bounds` returns. It is also the dict that `ole-check bounds --json` prints."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

if TYPE_CHECKING:
    import polars as pl


class BoundRow(TypedDict):
    """A proved bound in one environment at one horizon."""

    claim: str
    side: str
    agents: list[str]
    value: float | None
    asymptotic: bool
    delta: float | None
    informative: bool | None
    horizon: int
    environment: dict[str, Any]
    variant: int
    uniform_regret: float | None
    instances: NotRequired[list[dict[str, Any]]]
    arm: NotRequired[int | None]
    measured: NotRequired[float]
    contradicted: NotRequired[bool]
    can_contradict: NotRequired[bool]
    runs_needed: NotRequired[int | None]


class CellRow(TypedDict):
    """One agent in one environment at one horizon, held to the formula if there is one."""

    agent: str
    horizon: int
    environment: dict[str, Any]
    variant: int
    value: float | None
    regret_mean: float
    regret_se: float | None
    worst_regret: float | None
    measured: float
    contradicted: bool
    can_contradict: bool
    runs_needed: int | None
    least_constant: NotRequired[float | None]


class GrowthRow(TypedDict):
    """The power of T, or of the swept key, at which one agent's mean regret grows."""

    agent: str
    over: str
    exponent: float | None
    low: float | None
    high: float | None
    formula_exponent: float | None
    constant_exponent: NotRequired[float | None]
    constant_keeps_growing: NotRequired[bool]


class WorstRow(TypedDict):
    """The instance that the search found for one agent and horizon, measured on fresh seeds."""

    agent: str
    horizon: int
    environment: dict[str, Any]
    gap: float | None
    ratio: float | None
    contradicted: bool
    tried: int
    command: str | None


class BoundsReport(dict[str, Any]):
    """The proved bounds, and what the runs say of them and of your formula.

    Example:
        >>> report = regret_bounds([0.9, 0.5], 0, 10**6)
        >>> report.bounds[0]["claim"]
        'theorem-5.1/ole'
    """

    @property
    def ok(self) -> bool:
        """Whether nothing is contradicted. That proves no bound."""
        return self["ok"]

    @property
    def bounds(self) -> list[BoundRow]:
        """The proved bounds that apply."""
        return self["bounds"]

    @property
    def tested(self) -> list[CellRow]:
        """A cell for each agent, value of the sweep and horizon that was played."""
        return self["tested"]

    @property
    def growth(self) -> list[GrowthRow]:
        """The fitted exponents, with 95% intervals."""
        return self["growth"]

    @property
    def worst(self) -> list[WorstRow]:
        """What the search found; empty without one."""
        return self["worst"]

    def to_frame(self) -> "pl.DataFrame":
        """A row for each tested cell, or for each proved bound if nothing was played.

        Returns:
            The rows' keys as columns, and `environment.KEY` for each key that is not a list.
        """
        import polars as pl

        rows = []
        for row in self["tested"] or self["bounds"]:
            keys = {f"environment.{k}": v for k, v in row["environment"].items()}
            flat = {k: v for k, v in row.items() if k not in ("environment", "instances")}
            rows.append(flat | {k: v for k, v in keys.items() if not isinstance(v, list)})
        return pl.DataFrame(rows, infer_schema_length=None)

    def plot(self, path: str | Path) -> None:
        """Draw regret, the formula and the proved bounds on log axes.

        Args:
            path: A PNG, SVG or PDF file.
        """
        from proofs_checks.bounds.plot import plot_bounds

        plot_bounds(self, Path(path))
