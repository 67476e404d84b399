"""`ole-check run`, `show` and `list`."""

import contextlib
import functools
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

import proofs_checks
from ole.cli.terminal import JsonFlag, console, print_document, print_json, progress_bar
from ole.io.store import write_atomically
from proofs_checks import coq
from proofs_checks.checking import standing
from theory.errors import InputError

STYLES = {"proved": "green", "refuted": "red", "supported": "cyan", "open": "yellow"}
FEW = 3  # claims, up to which a run prints their details
ClaimsFile = Annotated[
    Path | None, typer.Option("--claims", metavar="FILE.py", help="A module of your own claims.")
]


def run(
    ids: Annotated[
        list[str] | None, typer.Argument(help="Claims to check; all by default.")
    ] = None,
    claims: ClaimsFile = None,
    full: Annotated[bool, typer.Option("--full", help="Longer searches and simulations.")] = False,
    mutants: Annotated[
        bool, typer.Option("--mutants", help="Also try the false variants.")
    ] = False,
    seed: Annotated[int, typer.Option(help="For searches, simulations and test points.")] = 0,
    json: JsonFlag = False,
) -> None:
    """Check claims. Exits 0 if all evidence checks (a refutation is a result), else 1."""
    names = [name for group in ids or [] for name in group.split(",")]
    # Whatever a user's module prints must not mix with the report.
    with progress_bar() as bar, contextlib.redirect_stdout(sys.stderr):
        task = bar.add_task("Checking")
        result = proofs_checks.check_claims(
            names,
            claims_file=claims,
            full=full,
            mutants=mutants,
            seed=seed,
            parallel=True,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    print_json(result) if json else _print_run(result)
    raise typer.Exit(0 if result["ok"] else 1)


def _verdict(report: dict[str, Any], gap: str = " ") -> Text:
    if report["problems"]:
        return Text("FAILED", "bold white on red")
    marks = "†" * bool(report["left_to_reader"]) + "‡" * report["citation_only"]
    qualifier = standing.qualifier(report)
    style = "bold" if qualifier else f"bold {STYLES[report['verdict']]}"
    return Text(report["verdict"] + marks + (f"{gap}({qualifier})" if qualifier else ""), style)


def _print_totals(reports: list[dict[str, Any]]) -> None:
    columns = {key: key for key in ("total", *standing.BASES)} | {"coq": "in Coq"}
    table = Table("", box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in columns.values():
        table.add_column(heading, justify="right")
    totals = standing.totals(reports)
    for group, counts in totals.items():
        table.add_row(standing.GROUPS[group], *(str(counts[key] or "") for key in columns))
    console().print(table)
    if unseconded := sum(counts["no_second_opinion"] for counts in totals.values()):
        console().print(f"No second opinion: {unseconded} of the settled claims.")
    repeats = [f"{r['id']} ({r['restates']})" for r in reports if r["restates"]]
    if repeats:
        console().print(Text(f"Counted, but they restate another: {', '.join(repeats)}."))


def _print_run(result: dict[str, Any]) -> None:
    out, reports = console(), result["claims"]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Claim", no_wrap=True)
    table.add_column("Verdict", no_wrap=True)
    table.add_column("Statement, constant and repair", overflow="fold")
    for report in reports:
        text = Text(report["title"])
        if report["constant"]:
            text.append(f"\n{report['constant']}", "cyan")
        if report["repairs"]:
            word = "what is true" if report["remark"] else "repair"
            text.append(f"\n{word}: {', '.join(report['repairs'])}", "magenta")
        if report["basis"]:
            instances = report["second_opinion"]["instances"]
            opinion = f"second opinion: {instances} instance{'s' * (instances > 1)}"
            text.append(f"\n{opinion if instances else 'no second opinion'}", "dim")
        marks = "".join(f"\n{mark}" for mark in standing.marks(report))
        verdict = Text.assemble(_verdict(report, "\n"), (marks, "dim"))
        table.add_row(Text(report["id"]), verdict, text)
    out.print(table)
    for report in reports:
        notes = [f"FAILED: {problem}" for problem in report["problems"]]
        if len(reports) <= FEW:
            notes += [f"missing: {report['missing']}"] if report["missing"] else []
            notes += [f"left to the reader: {premise}" for premise in report["left_to_reader"]]
            notes += [
                e["detail"] for e in report["evidence"] if e["kind"] == "simulation" and e["ok"]
            ]
        _section(report["id"], notes)
    if any(report["left_to_reader"] for report in reports):
        out.print(
            "† That the witness fits the setting is left to the reader; see `ole-check show ID`."
        )
    if any(report["citation_only"] for report in reports):
        out.print("‡ The proof is the application of one cited theorem or assumption.")
    for qualifier in dict.fromkeys(filter(None, map(standing.qualifier, reports))):
        out.print(f"({qualifier}) {standing.QUALIFIERS[qualifier]}")
    if any(report["checked_in_coq"] for report in reports):
        out.print("Coq: `ole-check coq` has checked it from definitions, on these very sources.")
    for basis, trusted in standing.BASES.items():
        if any(report["basis"] == basis for report in reports):
            out.print(f"Basis {basis}: you trust {trusted}.")
    _print_totals(reports)
    if any(report["coq"] and not report["checked_in_coq"] for report in reports):
        out.print(coq.not_rechecked(), soft_wrap=True)
    summary = f"{len(reports)} claim{'s' * (len(reports) != 1)}"
    if "mutants" in reports[0]:
        rejected, tried = (sum(r["mutants"][key] for r in reports) for key in ("rejected", "tried"))
        summary += f"; {rejected} of {tried} mutants rejected"
    seconds = sum(report["seconds"] for report in reports)
    ending = "All evidence checks" if result["ok"] else "SOME EVIDENCE FAILED"
    out.print(Text(f"{summary}. {ending} ({seconds:.0f} s).", "bold"))


def _section(heading: str, lines: list[str]) -> None:
    if any(lines):
        console().print(Text(heading, "bold"))
        console().print(Padding(Text("\n".join(filter(None, lines))), (0, 0, 1, 2), expand=False))


def show(
    id: Annotated[
        list[str], typer.Argument(help='For example lemma-D.3, "Thm. 5.1" or Lai-Robbins.')
    ],
    claims: ClaimsFile = None,
    format: Annotated[
        str, typer.Option(help="text; or latex or html, for a complete document.")
    ] = "text",
    json: JsonFlag = False,
) -> None:
    """Show a claim: its statement, its checked steps, and what rests on it."""
    from proofs_checks.exposition import documents, terminal

    name = " ".join(id)
    if json and format != "text":
        raise InputError("choose one of --json and --format")
    read: Any = proofs_checks.show_claim if json else documents.outline_of
    if format != "text":
        read = functools.partial(proofs_checks.claim_document, format=format)
    with contextlib.redirect_stdout(sys.stderr):
        shown = read(name, claims_file=claims)
    if json:
        print_json(shown)
    elif format != "text":
        print_document(shown)
    else:
        style = "" if standing.qualifier(shown.report) else STYLES[shown.report["verdict"]]
        terminal.print_outline(shown, console(), style)


def errata(
    out: Annotated[Path | None, typer.Option(help="Write to this file, not the terminal.")] = None,
) -> None:
    """Write the errata, with witnesses and repairs, as one LaTeX paper."""
    paper = proofs_checks.errata_paper()
    print_document(paper) if out is None else write_atomically(out, paper.encode())


def list_ids(json: JsonFlag = False) -> None:
    """List the claims of the ledger, without checking them."""
    claims = proofs_checks.list_claims()
    if json:
        print_json({"claims": claims})
        return
    for claim in claims:
        console().print(f"{claim['id']:30}{claim['title']}", soft_wrap=True)
