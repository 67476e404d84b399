"""`ole run`."""

import contextlib
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.table import Column, Table

from ole.cli.terminal import (
    JsonFlag,
    console,
    print_json,
    print_table,
    progress_bar,
    warn,
    with_error,
)


def run(
    experiment: Annotated[Path, typer.Argument(help="A TOML file of agents and environments.")],
    out: Annotated[Path, typer.Option(help="The folder for results. Name it again to resume.")],
    dask: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler, or on a 'local' one."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Sweep agents, environments and settings; write Parquet tables and plots."""
    from ole.experiments.cluster import dask_executor
    from ole.experiments.sweep import run_experiment

    cluster = dask_executor(dask) if dask else contextlib.nullcontext()
    with cluster as executor, progress_bar() as bar:
        task = bar.add_task("Running cells", total=1)
        result = run_experiment(experiment, out, executor, lambda share: bar.advance(task, share))
    if as_json:
        print_json(result)
    else:
        _print_table(result["cells"])
        console().print(
            f"{len(result['cells'])} cells, {result['reused']} reused; results in {out}"
        )
    for cell in result["cells"]:
        if unmet := cell.get("unmet_hypothesis"):
            warn(
                f"warning: no theorem covers {cell['agent']!r} in {cell['environment']!r}: {unmet}"
            )
    if diverged := sum(cell["diverged"] for cell in result["cells"]):
        warn(f"warning: {diverged} runs diverged and are left out of the means")


def _print_table(cells: list[dict[str, Any]]) -> None:
    keys = dict.fromkeys(key for cell in cells for key in cell if key.endswith("_mean"))
    costs = [key.removesuffix("_mean") for key in keys]
    numbers = ["horizon", *(cost.replace("_", " ") for cost in costs), "median", "worst 5%"]
    numbers.append("diverged")
    columns = [Column(header, justify="right", no_wrap=True) for header in numbers]
    table = Table("environment", "agent", *columns, box=None)
    for cell in cells:
        names = [repr(cell[part])[1:-1] for part in ("environment", "agent")]  # no control codes
        figures = [with_error(cell.get(f"{c}_mean"), cell.get(f"{c}_se")) for c in costs]
        figures += [with_error(cell[f"regret_{key}"], None) for key in ("median", "tail")]
        table.add_row(*names, f"{cell['horizon']:,}", *figures, str(cell["diverged"]))
    print_table(table)
