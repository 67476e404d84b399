"""`ole reward`: a reward model on frozen embeddings."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from ole.cli.terminal import (
    EncodingOption,
    JsonFlag,
    console,
    new_app,
    print_json,
    progress_bar,
    warn,
)
from theory.errors import require

app = new_app("Fit and use a reward model on embeddings or texts.")
ROWS_SHOWN = 20
FORMS = "an .npz file, JSON Lines, Parquet or CSV"
PairsFile = Annotated[
    Path,
    typer.Argument(help=f"Columns chosen and rejected, or two answers and a winner, in {FORMS}."),
]
ModelFile = Annotated[Path, typer.Argument(help="A model from `ole reward fit`.")]
Moved = Annotated[str | None, typer.Option(help="The model's embedder, if it has moved.")]


@contextmanager
def _working() -> Iterator[Callable[[int, int], None]]:
    """Shows progress, and then each warning as one line."""
    with warnings.catch_warnings(record=True) as caught, progress_bar() as bar:
        task = bar.add_task("Working", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
    for warning in caught:
        warn(f"warning: {warning.message}")


def _print_rows(rows: Sequence[Mapping[str, float]]) -> None:
    table = Table("row", *rows[0], box=None)
    for column in table.columns:
        column.justify = "right"
    for number, row in enumerate(rows[:ROWS_SHOWN]):
        table.add_row(str(number), *(f"{value:.3f}" for value in row.values()))
    console().print(table)
    if len(rows) > ROWS_SHOWN:
        console().print(f"and {len(rows) - ROWS_SHOWN:,} more; --json prints them all")


@app.command()
def fit(
    pairs: PairsFile,
    out: Annotated[Path, typer.Option(help="Where to save the model.")],
    embed: Annotated[
        str | None, typer.Option(help="A sentence-transformers model, or its folder, for texts.")
    ] = None,
    with_prompts: Annotated[
        bool, typer.Option("--with-prompts", help="Embed each answer together with its prompt.")
    ] = False,
    prefix: Annotated[
        str, typer.Option(help="What the embedder needs before each text, such as 'query: '.")
    ] = "",
    rank: Annotated[int, typer.Option(help="Rank of an adapter beside the linear head.")] = 0,
    seed: Annotated[int, typer.Option(help="Seed of the adapter's particles.")] = 0,
    encoding: EncodingOption = None,
    json: JsonFlag = False,
) -> None:
    """Fit a posterior over reward functions to preferences."""
    from ole.rewards.model import RewardModel

    require(out.parent.is_dir() and not out.is_dir(), f"{out} is no file in a folder that exists")
    require(not (out.exists() and out.samefile(pairs)), "--out would overwrite the pairs")
    with _working() as progress:
        model = RewardModel.fit(
            pairs, embed, with_prompts=with_prompts, prefix=prefix, rank=rank, seed=seed,
            encoding=encoding, progress=progress,
        )  # fmt: skip
    model.save(out)
    if json:
        facts = ("pairs", "dimension", "prior_scale", "embedder")
        print_json({name: getattr(model, name) for name in facts})
    else:
        console().print(
            f"Fitted {model.pairs:,} pairs of {model.dimension:,} dimensions, with the prior scale "
            f"{model.prior_scale:.2f}. Saved in {out}.",
            soft_wrap=True,
        )


@app.command()
def predict(
    model: ModelFile,
    pairs: PairsFile,
    embed: Moved = None,
    encoding: EncodingOption = None,
    json: JsonFlag = False,
) -> None:
    """The chance that `chosen` wins each pair, and a 95% interval of its logit."""
    from ole.rewards.model import RewardModel

    with _working() as progress:
        found = RewardModel.load(model, embed).predict(pairs, progress, encoding=encoding)
    if json:
        print_json({"pairs": found.pairs, "log_loss": found.log_loss})
    else:
        _print_rows(found.pairs)
        console().print(f"log-loss {found.log_loss:.3f}; a coin has 0.693")


@app.command()
def score(
    model: ModelFile,
    answers: Annotated[Path, typer.Argument(help=f"The column answer, in {FORMS}.")],
    embed: Moved = None,
    encoding: EncodingOption = None,
    json: JsonFlag = False,
) -> None:
    """The mean and the deviation of each answer's reward."""
    from ole.rewards.model import RewardModel

    with _working() as progress:
        found = RewardModel.load(model, embed).score(answers, progress=progress, encoding=encoding)
    rows = [{"mean": float(m), "deviation": float(d)} for m, d in zip(*found, strict=True)]
    if json:
        print_json({"answers": rows})
    else:
        _print_rows(rows)


@app.command("next")
def next_pairs(
    model: ModelFile,
    pool: PairsFile,
    pairs: Annotated[int, typer.Option(help="How many to choose.")],
    embed: Moved = None,
    encoding: EncodingOption = None,
    json: JsonFlag = False,
) -> None:
    """The rows of an unlabelled pool, counted from 0, that are most worth labelling together."""
    from ole.rewards.model import RewardModel

    with _working() as progress:
        rows = RewardModel.load(model, embed).next(pool, pairs, progress, encoding=encoding)
    if json:
        print_json({"rows": rows})
    else:
        print(*rows, sep="\n")
