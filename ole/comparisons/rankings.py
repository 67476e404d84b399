"""Rows that rank several items, or choose the best of them."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ole.comparisons.cells import Cells
from ole.comparisons.layouts import Layout
from ole.comparisons.tally import Indices, Rankings
from ole.io.frames import as_text
from ole.io.tables import fold
from theory.errors import InputError

MAX_PAIRS = 5_000_000  # within all distinct rows
QUOTED = r"""'[^'\\]*'|"[^"\\]*\""""
Ballot = tuple[tuple[str, ...], tuple[int, ...]]  # the items in order, and the row's clusters


class Ballots(NamedTuple):
    names: list[str]
    blocks: tuple[Rankings, ...]
    clusters: Indices  # a row for each ranking of the blocks, and a column for each kind
    skipped: int  # rows of a single item


def read_rankings(cells: Cells, layout: Layout, clusters: list[str]) -> Ballots:
    by_length: defaultdict[int, defaultdict[Ballot, float]]
    by_length = defaultdict(lambda: defaultdict(float))
    for ballot, count in _ballots(cells, layout, clusters):
        if count:
            by_length[len(ballot[0])][ballot] += count
    skipped = round(sum(by_length.pop(1, {}).values()))
    if skipped and not by_length:
        raise InputError(_too_few(cells.headings["item0"]))
    pairs = sum(len(counts) * length * (length - 1) // 2 for length, counts in by_length.items())
    if pairs > MAX_PAIRS:
        advice = "; --cluster none lets like rows count once" if clusters else ""
        raise InputError(
            f"the rows hold {pairs:,} pairs of items; the limit is {MAX_PAIRS:,}{advice}"
        )
    names = sorted({name for counts in by_length.values() for order, _ in counts for name in order})
    numbers = {name: number for number, name in enumerate(names)}
    blocks, labels = [], []
    for length, counts in sorted(by_length.items()):
        ballots, times = zip(*sorted(counts.items()), strict=True)
        items = np.array([[numbers[name] for name in order] for order, _ in ballots])
        labels += [shared for _, shared in ballots]
        blocks.append(
            Rankings(items, np.array(times), 1 if layout.kind == "choice" else length - 1)
        )
    return Ballots(names, tuple(blocks), np.array(labels, np.intp), skipped)


def _ballots(cells: Cells, layout: Layout, clusters: list[str]) -> Iterator[tuple[Ballot, float]]:
    """Each row's items, best first. After a choice the rest are in no order."""
    roles = layout.numbered("item")
    if layout.kind == "choice":
        cells.require("winner")
    for row in cells.rows.with_columns(repeats=cells.repeats()).iter_rows(named=True):
        try:
            listed = [row[role] for role in roles] if len(roles) > 1 else _split(row[roles[0]])
            items = [plain_name(item) for item in listed if item != "" or len(roles) == 1]
            _check(items, cells.headings[roles[0]])
            if layout.kind == "choice":
                by_heading = {fold(cells.headings[role]): row[role] for role in roles}
                winner = row["winner"]
                winner = winner if winner in items else by_heading.get(fold(winner), winner)
                items = _chosen_first(items, plain_name(winner))
        except InputError as error:
            raise cells.error(row["place"], str(error)) from None
        yield (tuple(items), tuple(row[role] for role in clusters)), row["repeats"]


def _split(cell: str) -> list[object]:
    """A list as JSON, Python or NumPy writes one, or names with a mark between them."""
    if cell.startswith(("[", "{")):
        try:
            value = json.loads(cell)
        except (ValueError, RecursionError):
            if re.fullmatch(rf"\[(?:\s*(?:{QUOTED}),?)*\s*\]", cell):
                return [quoted[1:-1] for quoted in re.findall(QUOTED, cell)]
            raise InputError(f'{cell[:60]!r} is no list of names, such as ["a", "b"]') from None
        return value if isinstance(value, list) else [value]
    mark = next((mark for mark in ">|;" if mark in cell), ",")
    if mark == ">" and re.search(r"\s[=~]\s|^[^=]+=[^=]+$", cell):
        raise InputError(f"{cell[:60]!r} has a tie, which a ranking cannot hold")
    return list(cell.split(mark))


def plain_name(item: object) -> str:
    if isinstance(item, list | dict):
        raise InputError("a list or a record stands where a name is needed; ranks cannot be tied")
    name = unicodedata.normalize("NFC", as_text(item)).replace("\xa0", " ").strip()
    if re.search("[\ud800-\udfff]", name):
        raise InputError(f"the name {name[:60]!r} holds half a character")
    return name


def _too_few(heading: str) -> str:
    return f"{heading!r} needs two or more items: a list, or names as in a > b > c"


def _check(items: list[str], heading: str) -> None:
    if not items:
        raise InputError(_too_few(heading))
    if "" in items:
        raise InputError(f"a name in {heading!r} is empty")
    if len(set(items)) < len(items):
        twice = Counter(items).most_common(1)[0][0]
        raise InputError(f"{twice[:60]!r} is listed twice")


def _chosen_first(items: list[str], winner: str) -> list[str]:
    if winner not in items:
        raise InputError(f"the winner {winner[:60]!r} is not among the choices; give it by name")
    return [winner, *sorted(item for item in items if item != winner)]
