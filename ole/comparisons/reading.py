"""From a file or a data frame, in any layout, to a checked tally."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ole.comparisons.cells import MAX_NAME, Cells, as_name
from ole.comparisons.clusters import describe_clusters, read_clusters
from ole.comparisons.columns import Columns, Names, split
from ole.comparisons.covariates import locate_covariates, read_covariate
from ole.comparisons.headings import Headings
from ole.comparisons.layouts import Layout, recognise
from ole.comparisons.matrix import read_matrix
from ole.comparisons.outcomes import Outcome, read_outcome
from ole.comparisons.rankings import read_rankings
from ole.comparisons.tally import Tally
from ole.io.frames import Table
from ole.io.sources import open_table
from ole.io.tables import fold
from theory.errors import InputError

MAX_ITEMS = 100_000
MAX_COMPARISONS = 10**10
ADVICE_IF_UNUSED = {
    **dict.fromkeys(("count", "counts", "n", "weight"), "name it with --count to repeat rows"),
    **dict.fromkeys(("tie", "is_tie", "draw"), "a tie must stand in the column of the outcome"),
}


def read_tally(
    source: Any,
    columns: Columns | None = None,
    covariates: Sequence[str] = (),
    cluster: Names | None = "none",
    encoding: str | None = None,
) -> Tally:
    """If `cluster` is None, the headings say which rows share a prompt or a judge."""
    named = columns or Columns()
    table = open_table(source, lambda table: recognise(table, named), encoding)
    if not table.headings:
        raise InputError("there are no comparisons")
    layout = recognise(table, named)
    layout.roles.update(locate_covariates(Headings(table.headings), layout, covariates))
    clusters = read_clusters(table, layout, cluster)
    roles = {heading: f"cluster{k}" for k, heading in enumerate(clusters)}
    if layout.kind == "matrix":
        tally = _of_matrix(table, named.matrix)
    else:
        cells = _distinct_rows(
            table, layout, dict(zip(roles.values(), clusters.values(), strict=True))
        )
        if layout.kind in ("ranking", "choice"):
            tally = _of_rankings(cells, layout, roles)
        else:
            tally = _of_pairs(cells, layout, split(named.codes), covariates, roles)
    if not tally.games.sum() <= MAX_COMPARISONS:
        raise InputError(f"the counts add up to more than the limit of {MAX_COMPARISONS:,}")
    notes = [*tally.notes, *_unused_columns(table, layout), *_near_spellings(tally.names)]
    return replace(
        tally, notes=tuple(notes[:10]), read_as=tally.read_as + describe_clusters(clusters)
    )


def _distinct_rows(table: Table, layout: Layout, clusters: dict[str, pl.Series]) -> Cells:
    lists = ["item0"] if layout.numbered("item") == ["item0"] else []
    rows = table.select(layout.roles, lists, **clusters)
    if rows.is_empty():
        raise InputError("there are no comparisons")
    rows = (
        rows.group_by(*layout.roles, *clusters)
        .agg(pl.col("place").min(), times=pl.len())
        .sort("place")
    )
    names = [role for role in ("left", "right", "winner", "loser") if role in layout.roles]
    headings = {role: table.headings[column] for role, column in layout.roles.items()}
    return Cells(rows.with_columns(as_name(pl.col(names))), table.unit, headings)


def _of_matrix(table: Table, winners: str | None) -> Tally:
    tally = _add_up(
        read_matrix(table, winners or "rows").filter(pl.col("games") > 0)
    ).without_sides()
    notes = (
        () if winners else ("Rows are taken as winners; if columns are, give --matrix columns.",)
    )
    read_as = f"a matrix of wins, with its {winners or 'rows'} as the winners"
    return replace(tally, notes=notes, read_as=read_as, ties=None)


def _of_rankings(cells: Cells, layout: Layout, clusters: dict[str, str]) -> Tally:
    names, rankings, labels, skipped = read_rankings(cells, layout, list(clusters.values()))
    _check_names(names)
    columns = ", ".join(repr(cells.headings[role]) for role in layout.numbered("item"))
    read_as = f"rankings in {columns}, best first"
    if layout.kind == "choice":
        read_as = f"{cells.headings['winner']!r} chosen from {columns}"
    note = f"Skipped {skipped:,} of the rows, since a single item compares nothing."
    return replace(
        Tally.from_rankings(names, rankings),
        read_as=f"{read_as} (Plackett–Luce)",
        notes=(note,) if skipped else (),
        clusters=dict(zip(clusters, labels.T, strict=True)),
    )


def _of_pairs(
    cells: Cells,
    layout: Layout,
    codes: list[str],
    covariates: Sequence[str],
    clusters: dict[str, str],
) -> Tally:
    left, right = ("winner", "loser") if layout.kind == "loser" else ("left", "right")
    cells.require(left, right)
    cells.refuse(pl.col(left) == pl.col(right), f"{{{left}!r}} is compared with itself")
    too_long = pl.any_horizontal(pl.col(left, right).str.len_chars() > MAX_NAME)
    cells.refuse(too_long, f"a name is longer than {MAX_NAME:,} characters")
    sides = cells.headings[left], cells.headings[right]
    if layout.kind == "loser":
        outcome = Outcome(pl.lit(1.0), pl.lit(1.0), pl.lit(0.0), "{!r} beat {!r}".format(*sides))
        read_as = outcome.read_as
    else:
        outcome = read_outcome(cells, layout, codes)
        read_as = f"{sides[0]!r} against {sides[1]!r}; {outcome.read_as}"
    repeats, values = cells.repeats(), {}
    for number in range(len(covariates)):
        values[f"covariate{number}"], described = read_covariate(cells, number)
        read_as += f"; covariate {described}"
    rows = cells.rows.select(
        *clusters.values(),
        left=left,
        right=right,
        wins=repeats * outcome.wins,
        games=repeats * outcome.games,
        ties=repeats * outcome.ties,
        **values,
    ).filter(pl.col("games") > 0)
    labels = {heading: rows[role].to_numpy() for heading, role in clusters.items()}
    tally = replace(_add_up(rows, covariates), sides=sides, read_as=read_as, clusters=labels)
    return tally.without_sides() if layout.kind == "loser" else tally.merged()


def _add_up(rows: pl.DataFrame, covariates: Sequence[str] = ()) -> Tally:
    names = pl.concat([rows["left"], rows["right"]]).unique().sort().to_list()
    _check_names(names)
    first, second = (
        rows[side].cast(pl.Enum(names)).to_physical().to_numpy().astype(np.intp)
        for side in ("left", "right")
    )
    wins, games, ties = (rows[column].to_numpy() for column in ("wins", "games", "ties"))
    values = {name: rows[f"covariate{k}"].to_numpy() for k, name in enumerate(covariates)}
    return Tally(names, first, second, wins, games, ties=ties, covariates=values)


def _check_names(names: list[str]) -> None:
    if not names:
        raise InputError("there are no comparisons")
    if len(names) > MAX_ITEMS:
        raise InputError(f"there are {len(names):,} items; the limit is {MAX_ITEMS:,}")
    if max(map(len, names)) > MAX_NAME:
        raise InputError(f"a name is longer than {MAX_NAME:,} characters")


def _unused_columns(table: Table, layout: Layout) -> list[str]:
    return [
        f"Column {heading!r} is ignored; {ADVICE_IF_UNUSED[fold(heading)]}."
        for column, heading in enumerate(table.headings)
        if fold(heading) in ADVICE_IF_UNUSED and column not in layout.roles.values()
        if layout.kind != "matrix"
    ]


def _near_spellings(names: list[str]) -> list[str]:
    notes = []
    spellings: dict[str, str] = {}
    for name in names:
        plain = "".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
        other = spellings.setdefault(plain, name)
        if other != name:
            notes.append(f"{other!r} and {name!r} are counted as two items.")
    return notes
