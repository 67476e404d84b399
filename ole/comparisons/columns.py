"""What a user can say about a file's columns, where its headings do not say it."""

from collections.abc import Sequence
from dataclasses import dataclass

from theory.errors import InputError

Names = str | Sequence[str]
OUTCOMES = ("winner", "wins", "share", "points", "ranking", "matrix")
OPPONENTS = ("loser", "left", "choices", "ranking", "matrix")


@dataclass(frozen=True)
class Columns:
    """Column names, where they are not the usual ones. Case and spacing do not matter.

    Give `winner` and `loser`; or `left` and `right` with one of `winner`, `wins`, `share` and
    `points`; or `ranking`; or `choices` and `winner`; or `matrix`. Several names are a list, or one
    text with commas.

    Args:
        winner: Who won.
        loser: Who lost.
        left: The first side.
        right: The second side.
        count: How many times the row stands.
        wins: The wins of the first side, of the second, and perhaps the ties.
        share: The probability that the first side wins.
        points: The points of each side, of which more wins.
        codes: Not columns, but the values under `winner` for the first side, the second, and a tie.
        ranking: Items, best first.
        choices: The items from which the winner was chosen.
        matrix: For a matrix of wins, whether the winners are its "rows" or its "columns".

    Example:
        >>> columns = Columns(left="white", right="black", winner="result")
    """

    winner: str | None = None
    loser: str | None = None
    left: str | None = None
    right: str | None = None
    count: str | None = None
    wins: Names | None = None
    share: str | None = None
    points: Names | None = None
    codes: Names | None = None
    ranking: Names | None = None
    choices: Names | None = None
    matrix: str | None = None


def split(names: Names | None) -> list[str]:
    if names is None:
        return []
    return [str(name).strip() for name in (names.split(",") if isinstance(names, str) else names)]


def check_agreement(columns: Columns) -> None:
    if (columns.left is None) != (columns.right is None) or (columns.left and columns.loser):
        raise InputError("give --left and --right together, or --loser without them")
    rivals = [OUTCOMES, OPPONENTS, ("codes", *OUTCOMES[1:], "loser", "choices")]
    rivals += [("loser", "choices", *OUTCOMES[1:]), ("matrix", "count")]
    for flags in rivals:
        given = [flag for flag in flags if getattr(columns, flag) is not None]
        if len(given) > 1:
            raise InputError(f"--{given[0]} and --{given[1]} cannot be given together")
    codes = split(columns.codes)
    if columns.codes is not None and (len(codes) < 2 or len(set(codes)) < len(codes)):
        raise InputError("--codes takes different values: FIRST,SECOND or FIRST,SECOND,TIE")
    if columns.wins is not None and len(split(columns.wins)) < 2:
        raise InputError("--wins takes the columns FIRST,SECOND or FIRST,SECOND,TIES")
    if columns.points is not None and len(split(columns.points)) != 2:
        raise InputError("--points takes the two columns FIRST,SECOND")
    if columns.matrix not in (None, "rows", "columns"):
        raise InputError(f"--matrix is rows or columns, for the winners; not {columns.matrix!r}")
