"""A report of `ole-check bounds` in the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from rich import box
from rich.table import Column, Table

from ole.cli.terminal import console, print_table, with_error
from proofs_checks.bounds.results import BoundRow, BoundsReport, CellRow, GrowthRow

_FIGURES = {"T", "Bound", "Run", "Regret", "Quantile", "Formula", "At C = 1", "Least C", "Gap·√T"}
_LONGEST_LIST = 40


def print_report(report: BoundsReport) -> None:
    _print_proved(report) if report["bound"] is None else _print_formula(report)
    if report.growth:
        _print_growth(report)
    if report.worst:
        console().print("To repeat the runs at the longest horizon:")
        for row in report.worst:
            if row["horizon"] == report["horizon"] and row["command"]:
                console().print(f"  {row['command']}", soft_wrap=True)
    if report.tested:
        _print_verdict(report)


def _figure(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:,.0f}" if 100 <= value < 1e12 else f"{value:.3g}"


def _print_rows(rows: Sequence[Mapping[str, str]], broken: Iterable[Any] = ()) -> None:
    """Each row maps headings to cells. A column that is empty throughout is left out."""
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    columns = (
        Column(h, justify="right" if h in _FIGURES else "left", no_wrap=h in _FIGURES or not n)
        for n, h in enumerate(headings)
    )
    table, red = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False), iter(broken)
    for row in rows:
        table.add_row(*(row[h] for h in headings), style="bold red" if next(red, 0) else None)
    print_table(table)


def _shown(value: Any) -> str:
    text = f"{value:.4g}" if isinstance(value, float) else str(value)
    if isinstance(value, list):
        text = f"[{','.join(map(_shown, value))}]"
    return "(in --json)" if isinstance(value, list) and len(text) > _LONGEST_LIST else text


def _place(row: BoundRow | CellRow, rows: Sequence[BoundRow | CellRow]) -> dict[str, str]:
    """The horizon and the keys of the environment, as far as they differ among the rows."""
    world, others = row["environment"], [other["environment"] for other in rows]
    keys = [key for key in world if any(other.get(key) != world[key] for other in others)]
    several = any(other["horizon"] != row["horizon"] for other in rows)
    return {
        "T": f"{row['horizon']:,}" * several,
        "Environment": " ".join(f"{key}={_shown(world[key])}" for key in keys),
    }


def _setting(report: BoundsReport) -> str:
    """What all cells have in common."""
    rows: Sequence[BoundRow | CellRow] = report.tested or report.bounds
    world = report["environment"]
    keys = [k for k in world if all(row["environment"].get(k) == world[k] for row in rows)]
    words = [f"{key}={_shown(world[key])}" for key in keys if key != "kind"]
    if all(row["horizon"] == report["horizon"] for row in rows):
        words += [f"T={report['horizon']:,}"] * bool(rows)
    return f"Environment {world['kind']}" + f": {' '.join(words)}" * bool(words) + "."


def _remark(row: BoundRow) -> str:
    if row["asymptotic"]:
        return "asymptotic: binds no run"
    if (arm := row.get("arm")) is not None:
        return f"yours, and arm {arm} at {row['instances'][1]['rewards'][arm]:g}"
    if row["side"] == "lower" and "instances" not in row:
        return "for one of 2T gaps between two arms: binds no run here"
    if row["side"] == "lower":
        return "two arms ½ ± 1/(2√T), and swapped"
    if not row["informative"]:
        return "says nothing"
    if (uniform := row["uniform_regret"]) is None:
        return "below the worst regret"
    return f"{'below' if (row['value'] or 0) < uniform else 'above'} uniform play"


def _print_bounds(title: str, last: str, rows: list[BoundRow]) -> None:
    played = any("measured" in row for row in rows)
    cells = [
        {title: row["claim"], "Covers": ", ".join(row["agents"]), **_place(row, rows)}
        | {"Bound": _figure(row["value"]), "Run": _figure(row.get("measured")) * played}
        | {
            last: _remark(row)
            + (f", with probability 1 − {row['delta']:g}" if row["delta"] else "")
            + " BROKEN" * row.get("contradicted", False)
        }
        for row in rows
    ]
    if rows:
        _print_rows(cells, (row.get("contradicted") for row in rows))


def _print_proved(report: BoundsReport) -> None:
    out, rows = console(), report.bounds
    out.print(_setting(report))
    if report["uniform_regret"] is not None and not report["sweep"]:
        out.print(
            f"Regret after {report['horizon']:,} rounds: uniform play has "
            f"{_figure(report['uniform_regret'])}, the worst arm {_figure(report['worst_regret'])}."
        )
    if not any(row["side"] == "upper" for row in rows):
        none = "No proved upper bound" if rows else "No proved bound"
        out.print(f"{none} applies to this environment. Test one of yours with --bound.")
    pairs = [row for row in rows if "instances" in row]
    alone = [row for row in rows if row["side"] == "lower" and "instances" not in row]
    for title, last, members in (
        ("Upper bound", "At this T", [row for row in rows if row["side"] == "upper"]),
        ("Lower bound", "At this T", alone),
        ("Lower bound on a pair", "The pair", pairs),
    ):
        _print_bounds(title, last, members)
    if pairs and report.tested:
        out.print("A pair bounds the regret from its raised arm, or the mean of the two regrets.")
    elif pairs:
        out.print("A bound on a pair has a value once an agent has played both: add --simulate.")
    if report.tested:
        _print_rows([_cell(row, report) for row in report.tested])


def _cell(row: CellRow, report: BoundsReport) -> dict[str, str]:
    regret = with_error(row["regret_mean"], row["regret_se"])
    return {"Agent": row["agent"], **_place(row, report.tested), "Regret": regret}


def _finding(row: CellRow) -> str:
    if row["contradicted"]:
        return "CONTRADICTED"
    needed = row["runs_needed"]
    if not row["can_contradict"]:
        return f"too few runs: {needed:,} could" if needed else "no run can exceed it"
    return "not contradicted" + (f": try {needed:,} runs" if needed else "")


def _print_formula(report: BoundsReport) -> None:
    out, delta, rows = console(), report["delta"], report.tested
    meaning = "mean regret" if delta is None else f"regret, with probability 1 − {delta:g}"
    out.print(f"Testing {report['bound']} as a bound on {meaning}.")
    if report.worst:
        out.print(f"Searched {report['family']}.")
        out.print("These are the worst instances found, measured on fresh seeds.")
    out.print(_setting(report))
    cells = []
    for row, worst in zip_longest(rows, report.worst):
        cell = _cell(row, report) | {"Quantile": _figure(row["measured"]) * (delta is not None)}
        gap = worst and worst["gap"]
        cell["Gap·√T"] = _figure(gap * row["horizon"] ** 0.5) if gap else ""
        if "least_constant" in row:
            least = "none fits" if row["least_constant"] is None else _figure(row["least_constant"])
            cells.append(cell | {"At C = 1": _figure(row["value"]), "Least C": least})
        else:
            cells.append(cell | {"Formula": _figure(row["value"]), "Finding": _finding(row)})
    _print_rows(cells, (row["contradicted"] for row in rows))
    _print_bounds("Proved bound", "At this T", [r for r in report.bounds if "measured" in r])
    others = dict.fromkeys(row["claim"] for row in report.bounds if "measured" not in row)
    if others:
        out.print(f"Proved bounds that apply here but were not tested: {', '.join(others)}.")
    elif not report.bounds:
        out.print("No proved bound applies to this environment.")


def _power(exponent: float | None) -> str:
    return "–" if exponent is None else f"{round(exponent, 2) + 0.0:.2f}"


def _print_growth(report: BoundsReport) -> None:
    has_formula = report["bound"] is not None
    _print_rows(
        [
            {"Agent": row["agent"], "Over": row["over"], "Exponent": _power(row["exponent"])}
            | {"95% interval": f"{_power(row['low'])} to {_power(row['high'])}"}
            | {"The formula's": _power(row["formula_exponent"]) * has_formula}
            for row in report.growth
        ]
    )
    for row in report.growth:
        if row.get("constant_exponent") is not None:
            console().print(_trend(row))


def _trend(row: GrowthRow) -> str:
    subject, over = f"For {row['agent']}, the least C", row["over"]
    if not row["constant_keeps_growing"]:
        return f"{subject} is not seen to keep growing with {over}."
    way = f"with {over}" if (row["constant_exponent"] or 0) > 0 else f"as {over} shrinks"
    power = f"{over}^{_power(row['constant_exponent'])}"
    return f"{subject} keeps growing {way}, like {power}. If that goes on, no constant fits."


def _print_verdict(report: BoundsReport) -> None:
    out, runs = console(), f"{report['runs']:,} runs"
    proved = [row for row in report.bounds if "measured" in row]
    has_constant = "least_constant" in report.tested[0]
    own = report.tested if report["bound"] is not None and not has_constant else []
    for subject, rows in (("A proved bound", proved), ("The formula", own)):
        if any(row["contradicted"] for row in rows):
            sure = f"at confidence {report['confidence']:.1%}"
            out.print(f"{subject.upper()} IS CONTRADICTED by {runs}, {sure}.")
        elif rows and (rows is own or report["bound"] is None):
            denial = "The formula is not" if rows is own else "No proved bound is"
            out.print(f"{denial} contradicted by {runs}. {_reach(rows)}".strip())
    if has_constant:
        out.print("No runs can contradict a free constant: put a number for C to get a verdict.")


def _reach(rows: Sequence[BoundRow | CellRow]) -> str:
    """What more runs could do, where none was contradicted."""
    needs = [needed for row in rows if (needed := row["runs_needed"])]
    if not any(row["can_contradict"] for row in rows):
        if not needs:
            return "No regret is possible here that would break it."
        return f"They are too few to contradict anything: it takes --runs {min(needs)} or more."
    hopeful = [n for row in rows if row["can_contradict"] and (n := row["runs_needed"])]
    return f"The runs lean against it, and --runs {min(hopeful)} should decide." if hopeful else ""
