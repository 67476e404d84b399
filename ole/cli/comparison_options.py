"""The file and the options that `ole fit`, `ole next` and `ole certify` share."""

import functools
from collections.abc import Callable
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from ole.cli.terminal import EncodingOption

Shared = dict[str, Any]  # as keywords for the functions of `ole.comparisons`
File = Annotated[
    Path,
    typer.Argument(help="Comparisons: CSV, TSV, JSON, JSON Lines or Parquet; text may be .gz."),
]
Winner = Annotated[str | None, typer.Option(help="Column of the winner: a name, a side or tie.")]
Loser = Annotated[str | None, typer.Option(help="Column of the loser's name.")]
Left = Annotated[str | None, typer.Option(help="Column of the first item.")]
Right = Annotated[str | None, typer.Option(help="Column of the second item.")]
Count = Annotated[str | None, typer.Option(help="Column of how many times each row happened.")]
Wins = Annotated[str | None, typer.Option(help="Columns of counts: FIRST,SECOND[,TIES].")]
Share = Annotated[str | None, typer.Option(help="Column of the first item's share of a win.")]
Points = Annotated[str | None, typer.Option(help="Columns FIRST,SECOND, of which the higher wins.")]
Codes = Annotated[str | None, typer.Option(help="The winner column's values: FIRST,SECOND[,TIE].")]
Ranking = Annotated[str | None, typer.Option(help="A column of lists, or columns, best first.")]
Choices = Annotated[str | None, typer.Option(help="A column of lists, or columns, to choose from.")]
Matrix = Annotated[str | None, typer.Option(help="In a matrix of wins, who won: rows or columns.")]
PriorSd = Annotated[
    float | None,
    typer.Option(help="Fix the sd of each score's prior. Else it is learned, or 3 in certify."),
]
Seed = Annotated[int, typer.Option(help="Seed of the sampler.")]
MaxSweeps = Annotated[int, typer.Option(help="Sweeps after which the sampler gives up.")]
Method = Annotated[str, typer.Option(help="exact, gaussian, or auto: exact on small files.")]


def _shared(
    file: File,
    winner: Winner = None,
    loser: Loser = None,
    left: Left = None,
    right: Right = None,
    count: Count = None,
    wins: Wins = None,
    share: Share = None,
    points: Points = None,
    codes: Codes = None,
    ranking: Ranking = None,
    choices: Choices = None,
    matrix: Matrix = None,
    prior_sd: PriorSd = None,
    seed: Seed = 0,
    max_sweeps: MaxSweeps = 1024,
    method: Method = "auto",
    encoding: EncodingOption = None,
) -> Shared:
    from ole.comparisons import Columns

    columns = Columns(
        winner, loser, left, right, count, wins, share, points, codes, ranking, choices, matrix
    )
    sampler = {"seed": seed, "max_sweeps": max_sweeps, "method": method}
    prior = {} if prior_sd is None else {"prior_sd": prior_sd}
    return {"data": file, "columns": columns, "encoding": encoding, **prior, **sampler}


def takes_comparisons(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees the shared options in place of the command's first parameter, which gets them."""
    common = signature(_shared).parameters
    file, *options = common.values()
    _, *own = signature(command).parameters.values()

    @functools.wraps(command)
    def run(**given: Any) -> None:
        shared = _shared(**{name: given.pop(name) for name in common})
        command(shared, **given)

    run.__signature__ = Signature([file, *own, *options])  # type: ignore[attr-defined]
    return run
