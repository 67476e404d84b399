"""Run an experiment's cells, keep each as it finishes, and gather them into tables."""

import io
import json
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import polars as pl

from ole.experiments.study_file import Cell, read_experiment
from ole.experiments.study_plots import draw_study
from ole.experiments.workers import Record, finished
from ole.io.store import Store, write_atomically

FORMAT = 1


def run_experiment(
    file: str | Path,
    out: str | Path,
    executor: Executor | None = None,
    progress: Callable[[float], None] | None = None,
) -> dict[str, Any]:
    """Run an experiment file, writing results.parquet, runs.parquet and plots into `out`.

    Cells that `out` already holds are not run again. Cells go to `executor`, any
    `concurrent.futures.Executor`; without one they run here in turn, each on every core.
    """
    experiment = read_experiment(Path(file))
    folder = Path(out)
    store = Store(folder / "cells", FORMAT, name_key="cell")
    store.folder.mkdir(parents=True, exist_ok=True)
    cells = {cell.identity: cell for cell in experiment.cells}
    records = {name: record for name in cells if (record := store.load(name))}
    reused = sum(cell.identity in records for cell in experiment.cells)

    def report(share: float) -> None:
        if progress:
            progress(share / len(cells))

    report(len(records))
    waiting = [cell for name, cell in cells.items() if name not in records]
    for cell, record in finished(waiting, executor, report):
        store.save(cell.identity, record)
        records[cell.identity] = record

    done = [(cell, records[cell.identity]) for cell in experiment.cells]
    for name, table in _tables(done).items():
        content = io.BytesIO()
        table.write_parquet(content, metadata={"format": str(FORMAT), "file": experiment.text})
        write_atomically(folder / name, content.getvalue())
    plots = draw_study(experiment.title, [(c, r["summary"]) for c, r in done], folder / "plots")
    return {
        "cells": [_labels(cell) | _figures(record["summary"]) for cell, record in done],
        "reused": reused,
        "files": [str(p) for p in (folder / "results.parquet", folder / "runs.parquet", *plots)],
    }


def _labels(cell: Cell) -> Record:
    names = {"environment": cell.environment.label(), "agent": cell.agent.label()}
    return {"cell": cell.identity} | names | cell.heading


def _figures(summary: Record) -> Record:
    return {key: value for key, value in summary.items() if not key.endswith("curve")}


def _tables(done: list[tuple[Cell, Record]]) -> dict[str, pl.DataFrame]:
    curves, finals = [], []
    for cell, record in done:
        summary, labels = record["summary"], _labels(cell)
        details = {"diverged": summary["diverged"], "versions": json.dumps(record["versions"])}
        for part, variant in (("environment", cell.environment), ("agent", cell.agent)):
            details |= {f"{part}_name": variant.name, f"{part}_kind": variant.kind}
            details[f"{part}_settings"] = json.dumps(variant.settings)
            for key, value in variant.swept.items():
                details[f"{part}.{key}"] = json.dumps(value) if isinstance(value, list) else value
        for measure, values in record["finals"].items():
            curve = summary["curve" if measure == "regret" else f"{measure}_curve"]
            points = pl.DataFrame(curve, {"t": pl.Int64, "mean": pl.Float64, "se": pl.Float64})
            heading = pl.DataFrame([labels | {"measure": measure}])
            curves.append(
                heading.join(points, how="cross").join(pl.DataFrame([details]), how="cross")
            )
            runs = pl.DataFrame({"value": values}, {"value": pl.Float64}).with_row_index("run")
            finals.append(heading.join(runs, how="cross"))
    return {
        "results.parquet": pl.concat(curves, how="diagonal_relaxed"),
        "runs.parquet": pl.concat(finals).with_columns(diverged=pl.col("value").is_null()),
    }
