"""Reading pairs and answers from a file or a data frame, as embeddings or as chats."""

import itertools
import json
import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ole.io.archives import read_arrays
from ole.io.frames import Frame, Table
from ole.io.sources import open_table
from ole.rewards import chats, layouts, vectors
from ole.rewards.chats import Chat
from ole.rewards.layouts import SIDES, AnswerColumns
from theory.errors import require

Column = np.ndarray | list[Chat]


def read_columns(
    source: Any,
    names: Sequence[str],
    *,
    labelled: bool = False,
    width: int | None = None,
    encoding: str | None = None,
) -> list[Column]:
    """`source` is a path, a data frame, a dict of columns or a list of records.

    Pairs that are `labelled` come winner first, with no ties, and one for each rejected answer.
    Anything else keeps its rows. `width` is that of the embedder, if there is one.
    """
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".npz":
        source = read_arrays(Path(source), names)
    elif hasattr(source, "column_names") and hasattr(source, "to_dict"):  # a Hugging Face data set
        source = source.to_dict()
    if isinstance(source, Mapping) and all(vectors.is_matrix(source.get(name)) for name in names):
        columns: list[Column] = [vectors.checked(source[name], name) for name in names]
    else:
        table = open_table(source, lambda table: AnswerColumns.of(table, names, labelled), encoding)
        columns = _of_table(table, AnswerColumns.of(table, names, labelled), labelled, width)
    shapes = [c.shape if isinstance(c, np.ndarray) else "text" for c in columns]
    told = " and ".join(f"{name} is {shape}" for name, shape in zip(names, shapes, strict=True))
    require(len(set(shapes)) == 1, f"the two sides must be alike, but {told}")
    return columns


def _of_table(
    table: Table, layout: AnswerColumns, labelled: bool, width: int | None
) -> list[Column]:
    require(len(table.places()) > 0, "the table has no rows")
    names = layout.answers
    if isinstance(table, Frame) and layout.label is None:
        matrices = [vectors.as_matrix(table.series(layouts.position(table, n))) for n in names]
        if all(matrix is not None for matrix in matrices):
            return list(map(vectors.checked, matrices, names))

    places = [f"{table.unit} {place}" for place in table.places()]
    rows = _comparisons(table, layout, places, labelled)
    sides, places = list(zip(*(row[1] for row in rows), strict=True)), [places[n] for n, _ in rows]
    # A list of numbers among texts is a text, and a text among embeddings a mistake.
    sample = [cell for side in sides for cell in side[:100]]
    if 2 * sum(vectors.is_vector(cell, width) for cell in sample) > len(sample):
        return [vectors.stacked(list(s), places, n) for s, n in zip(sides, names, strict=True)]

    prompts = {name: layouts.cells(table, name) for name in layouts.prompt_columns(table)}
    split = []
    for (number, answers), place in zip(rows, places, strict=True):
        given = {name: _unpacked(cells[number], True) for name, cells in prompts.items()}
        prompt = [
            turn
            for name, cell in given.items()
            if not (
                cell is None or isinstance(cell, float) or (vectors.is_list(cell) and not len(cell))
            )
            for turn in chats.turns_of(cell, f"{place}: {name}")
        ]
        turns = [chats.turns_of(c, f"{place}: {n}") for c, n in zip(answers, names, strict=True)]
        split.append(chats.split(turns, prompt))
    return [list(side) for side in zip(*split, strict=True)]


def _comparisons(
    table: Table, layout: AnswerColumns, places: list[str], labelled: bool
) -> list[tuple[int, tuple[Any, ...]]]:
    """Each with the number of its row."""
    # Beside a label, as the arenas publish them, a list of texts holds one answer's turns.
    has_turns = layout.answers not in (SIDES, ("answer",))
    columns = [[_unpacked(c, has_turns) for c in layouts.cells(table, n)] for n in layout.answers]
    winners, found = layout.winners(table, places), []
    for number, (winner, *cells) in enumerate(zip(winners, *columns, strict=True)):
        choices = [[cell] if has_turns else _alternatives(cell) for cell in cells]
        require(
            labelled or all(len(each) == 1 for each in choices),
            f"{places[number]} lists several answers in one cell; give each a row of its own",
        )
        if winner is not None:
            found += [
                (number, pair[:: -1 if winner else 1]) for pair in itertools.product(*choices)
            ]
    require(bool(found), "every row is a tie")
    if ties := winners.count(None):
        warnings.warn(f"{ties:,} ties are left out", stacklevel=2)
    return found


def _alternatives(cell: Any) -> list[Any]:
    is_several = vectors.is_list(cell) and len(cell) > 0
    is_several = is_several and all(isinstance(x, str) or vectors.is_list(x) for x in cell)
    return list(cell) if is_several else [cell]


def _unpacked(cell: Any, has_turns: bool) -> Any:
    """A text table holds a chat as JSON. Any other JSON is an answer like the rest."""
    if not (isinstance(cell, str) and cell.startswith(("[{", '["', "{"))):
        return cell
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        return cell
    if isinstance(value, Mapping):
        return value if chats.is_message(value) and {"role", "from"} & set(value) else cell
    if has_turns and all(isinstance(item, str | None) for item in value):
        return [item or "" for item in value]
    is_chat = all(chats.is_message(x) and {"role", "from", "content"} & set(x) for x in value)
    return value if is_chat else cell
