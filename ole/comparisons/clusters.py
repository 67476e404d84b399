"""The columns that say which rows share a prompt, a question or a judge."""

from collections.abc import Sequence

import polars as pl

from ole.comparisons.columns import Names, split
from ole.comparisons.headings import Headings
from ole.comparisons.layouts import Layout
from ole.io.frames import Table, as_text
from theory.errors import InputError

MAX_COLUMNS = 8
SHARED_WORDS = {
    "prompt", "question", "query", "instruction", "judge", "annotator", "rater", "worker",
    "evaluator", "labeler", "labeller", "reviewer", "voter", "user", "participant", "respondent",
}  # fmt: skip
LABEL_WORDS = {"id", "uid", "idx", "index", "no", "number", "key", "hash", "name", "text", "model"}


def is_none(cluster: Names | None) -> bool:
    return cluster is not None and [name.lower() for name in split(cluster)] in ([], ["none"])


def read_clusters(table: Table, layout: Layout, cluster: Names | None) -> dict[str, pl.Series]:
    """By heading, a number for each row's cluster, or −1 where it shares nothing.

    Columns with few clusters come first, since those with many are often nested in them.
    """
    found = {}
    for column in _locate(Headings(table.headings), layout, cluster):
        labels = _labels(table, column, "count" in layout.roles or layout.kind == "wins")
        if labels.n_unique() > 1:
            found[table.headings[column]] = labels
        elif cluster is not None:
            kind = "one value in all rows" if labels.max() == 0 else "no value that rows share"
            raise InputError(f"--cluster {table.headings[column]!r} has {kind}")
    return dict(sorted(found.items(), key=lambda entry: entry[1].n_unique()))


def describe_clusters(clusters: dict[str, pl.Series]) -> str:
    each = (f"{name!r} ({x.filter(x >= 0).n_unique():,} values)" for name, x in clusters.items())
    return f"; the intervals allow for rows that share {' or '.join(each)}" if clusters else ""


def _locate(headings: Headings, layout: Layout, cluster: Names | None) -> Sequence[int]:
    if is_none(cluster):
        return []
    if cluster is None:
        return [
            column
            for column, words in enumerate(map(set, headings.words))
            if words & SHARED_WORDS and words <= SHARED_WORDS | LABEL_WORDS
            if column not in layout.roles.values() and layout.kind != "matrix"
        ][:MAX_COLUMNS]
    if layout.kind == "matrix":
        raise InputError("--cluster cannot be used with a matrix of wins")
    names = [cluster] if isinstance(cluster, str) else cluster
    names = [part for x in names for part in (split(x) if headings.find(x) is None else [x])]
    columns = list(dict.fromkeys(map(headings.require, names)))
    if len(columns) > MAX_COLUMNS:
        raise InputError(f"--cluster names {len(columns)} columns; the limit is {MAX_COLUMNS}")
    if taken := set(columns) & set(layout.roles.values()):
        raise InputError(f"--cluster names {headings.listed(taken)}, which has another role")
    return columns


def _labels(table: Table, column: int, are_counts: bool) -> pl.Series:
    try:
        cells = table.text(column)
    except InputError:  # A prompt may be a whole chat, or be cut inside a character.
        cells = pl.Series([ascii(as_text(value))[1:-1] for value in table.values(column)])
    is_shared = (cells != "") & (cells.is_duplicated() | are_counts)
    return (cells.set(~is_shared, None).rank("dense").cast(pl.Int64) - 1).fill_null(-1)
