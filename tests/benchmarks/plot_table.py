"""Draw columns of the Markdown tables that a benchmark prints, as a dot for each row.

    python tests/benchmarks/BENCHMARK.py | python tests/benchmarks/plot_table.py OUT.png COLUMN...

Tables with other first headings become further series. Bars are 95% intervals, where a cell has a
standard error after its ±.
"""

import argparse
import re
import sys

import numpy as np
from matplotlib.figure import Figure

from ole.io.plots import save


def read_tables(lines):
    """For each first heading, each row's cells by their headings."""
    rows = [[cell.strip() for cell in line.strip().strip("|").split("|")] for line in lines]
    tables = {}
    for row, following in zip(rows, [*rows[1:], [""]], strict=True):
        if following[0].startswith("---"):
            headings, table = row, tables.setdefault(row[0], {})
        elif len(row) > 1 and not row[0].startswith("---"):
            table[row[0]] = dict(zip(headings, row, strict=True))
    return tables


def figure_in(cell):
    value, *error = map(float, re.findall(r"[\d.]+", cell.replace(",", "")))
    return value, 1.96 * sum(error)


def draw(tables, options):
    names = list(dict.fromkeys(name for table in tables.values() for name in table))
    figure = Figure(figsize=(6.4, 1.1 + 0.19 * len(names)), layout="constrained")
    axes, markers = figure.subplots(), iter("osD^")
    for title, table in tables.items():
        for column in options.columns:
            values, errors = np.transpose([figure_in(row[column]) for row in table.values()])
            label = title if len(tables) > 1 else column
            places = [names.index(name) for name in table]
            axes.errorbar(values, places, None, errors, next(markers), ms=4, alpha=0.8, label=label)
    axes.axvline(options.line, color="grey", linestyle=":")
    axes.set_yticks(range(len(names)), names, fontsize="small")
    axes.set(xlabel=options.label, ylim=(len(names) - 0.5, -0.5))
    axes.grid(axis="y", alpha=0.2)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=2, frameon=False, fontsize="small")
    save(figure, options.out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out")
    parser.add_argument("columns", nargs="+")
    parser.add_argument("--label", help="of the axis")
    parser.add_argument("--line", type=float, default=1, help="where a dotted line stands")
    draw(read_tables(sys.stdin), parser.parse_args())
