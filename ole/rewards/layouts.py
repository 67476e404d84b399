"""Which columns of a table hold the answers, the verdict and the prompt."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ole.io.frames import Table, as_text
from ole.io.tables import fold
from theory.errors import InputError, require

SIDES = ("chosen", "rejected")
STEMS = ("response", "answer", "conversation", "output", "completion", "text", "human_ref")
ENDINGS = (("a", "b"), ("0", "1"), ("1", "2"))
LABELS = ("winner", "label", "labels", "preference", "better_response_id", "winner_model_a")
PROMPTS = ("prompt", "question", "instruction", "query", "history", "conversations", "input")


class AnswerColumns(NamedTuple):
    """By their folded headings."""

    answers: tuple[str, ...]
    label: str | None = None

    @classmethod
    def of(cls, table: Table, names: Sequence[str], labelled: bool) -> "AnswerColumns":
        """The columns `names`; or, in place of a chosen and a rejected one, two and a label."""
        headings = list(map(fold, table.headings))
        pairs = ((f"{s}{g}{a}", f"{s}{g}{b}") for s in STEMS for a, b in ENDINGS for g in ("_", ""))
        layouts = [tuple(names), *(pairs if len(names) == 2 else ())]
        found = next((layout for layout in layouts if set(layout) <= set(headings)), None)
        listed = f"the columns are: {', '.join(table.headings[:12])}"
        if found is None:
            missing = next(name for name in names if name not in headings)
            other = ", nor two answers such as response_a and response_b" * (len(names) == 2)
            raise InputError(f"there is no column {missing}{other}; {listed}")
        if found == tuple(names) or not labelled:
            return cls(found)
        label = next((name for name in LABELS if name in headings), None)
        require(label is not None, f"there is no column winner, to say which is better; {listed}")
        return cls(found, label)

    def winners(self, table: Table, places: Sequence[str]) -> list[int | None]:
        """For each row 0 or 1, or None for a tie."""
        if self.label is None:
            return [0] * len(places)
        if self.label == "winner_model_a":
            flags = zip(cells(table, self.label), cells(table, "winner_model_b"), strict=True)
            said = [[_word(flag) in ("1", "true") for flag in row] for row in flags]
            return [None if first == second else int(second) for first, second in said]
        meanings: dict[str, int | None] = dict.fromkeys(("tie", "draw", "both_bad", "0.5"))
        for side, name in enumerate(self.answers):
            meanings |= dict.fromkeys((name, name[-1], f"model_{name[-1]}"), side)
        if self.answers[0] == "human_ref_a":  # as in the Stanford Human Preferences
            meanings |= {"1": 0, "0": 1}
        words = [re.sub(r"^tie\b.*|^tie_.*", "tie", _word(x)) for x in cells(table, self.label)]
        for word, place in zip(words, places, strict=True):
            require(
                word in meanings,
                f"{place}: the {self.label} {word!r:.40} does not say which answer won; write "
                f"{self.answers[0][-1]}, {self.answers[1][-1]} or tie",
            )
        return [meanings[word] for word in words]


def prompt_columns(table: Table) -> list[str]:
    headings = list(map(fold, table.headings))
    main = next((name for name in PROMPTS if name in headings), None)
    wanted = ("system", main, "input" if main == "instruction" else None)
    return [name for name in wanted if name is not None and name in headings]


def position(table: Table, name: str) -> int:
    headings = list(map(fold, table.headings))
    require(name in headings, f"there is no column {name}")
    require(headings.count(name) == 1, f"there are two columns named {name}")
    return headings.index(name)


def cells(table: Table, name: str) -> list[Any]:
    return table.values(position(table, name))


def _word(cell: Any) -> str:
    return fold(as_text(cell)).removesuffix(".0")
