"""The reports of a run, as tables in the terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from proofs_checks.checking import standing
from proofs_checks.checking.reports import Report
from proofs_checks.paper import numbering
from proofs_checks.paper.inventory import HEADLINES

COLOURS = {"proved": "green", "refuted": "red", "supported": "cyan", "open": "yellow"}
FEW = 3  # claims, up to which a run prints their details


def style_of(report: Report) -> str:
    return "bold" if standing.qualifier(report) else f"bold {COLOURS[report.verdict]}"


def _verdict(report: Report) -> Text:
    if report.problems:
        return Text("FAILED", "bold white on red")
    marks = "†" * bool(report.left_to_reader) + "‡" * report.citation_only
    qualifier = standing.qualifier(report)
    return Text(
        report.verdict + marks + (f"\n({qualifier})" if qualifier else ""), style_of(report)
    )


def _table(*columns: str, folded: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for column in columns:
        table.add_column(column, no_wrap=column != folded, overflow="fold")
    return table


def _print_notes(reports: Sequence[Report], out: Console, details: bool) -> None:
    for report in reports:
        notes = [f"FAILED: {problem}" for problem in report.problems]
        if details:
            notes += [f"missing: {report.missing}"] if report.missing else []
            notes += [f"left to the reader: {step}" for step in report.left_to_reader]
            notes += [e.detail for e in report.evidence if e.kind == "simulation" and e.ok]
        if notes:
            out.print(Text(report.id, "bold"))
            out.print(Padding(Text("\n".join(notes)), (0, 0, 1, 2), expand=False))
    if any(report.left_to_reader for report in reports):
        out.print("† A step is left to the reader; see `ole-check show ID`.")
    if any(report.citation_only for report in reports):
        out.print("‡ The proof is the application of one cited theorem or assumption.")
    for qualifier in dict.fromkeys(filter(None, map(standing.qualifier, reports))):
        out.print(f"({qualifier}) {standing.QUALIFIERS[qualifier]}")
    for basis, trusted in standing.BASES.items():
        if any(report.basis == basis for report in reports):
            out.print(f"Basis {basis}: you trust {trusted}.")
    if note := standing.coq_note(reports):
        out.print(Text(note))


def _print_totals(reports: Sequence[Report], out: Console) -> None:
    columns = ("total", *standing.BASES)
    table = Table("", box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in columns:
        table.add_column(heading, justify="right")
    totals = standing.totals(reports)
    for group, counts in totals.items():
        table.add_row(standing.GROUPS[group], *(str(counts[key] or "") for key in columns))
    out.print(table)
    if unseconded := sum(counts["no_second_opinion"] for counts in totals.values()):
        out.print(f"Neither in Coq nor with a second opinion: {unseconded} of the settled claims.")
    if repeats := [f"{r.id} ({r.restates})" for r in reports if r.restates]:
        out.print(Text(f"Counted, but they restate another: {', '.join(repeats)}."))


def _print_ending(reports: Sequence[Report], out: Console) -> None:
    summary = f"{len(reports)} claim{'s' * (len(reports) != 1)}"
    if counts := [report.mutants for report in reports if report.mutants]:
        rejected, tried = sum(c.rejected for c in counts), sum(c.tried for c in counts)
        summary += f"; {rejected} of {tried} mutants rejected"
    ending = "SOME EVIDENCE FAILED" if any(r.problems for r in reports) else "All evidence checks"
    out.print(Text(f"{summary}. {ending} ({sum(r.seconds for r in reports):.0f} s).", "bold"))


def print_headlines(reports: Sequence[Report], out: Console) -> None:
    table = _table("In the paper", "Verdict", "What is true", "Basis", folded="What is true")
    for report in reports:
        name = numbering.label(report.id)
        table.add_row(
            name, _verdict(report), "" if report.problems else HEADLINES[report.id], report.basis
        )
    out.print(table)
    _print_notes(reports, out, details=False)
    out.print("For the steps, run `ole-check show theorem-5.1`; for all claims, `ole-check run`.")
    _print_ending(reports, out)


def print_run(reports: Sequence[Report], out: Console) -> None:
    described = "Statement, constant and repair"
    table = _table("Claim", "Verdict", described, folded=described)
    for report in reports:
        text = Text(report.title)
        if report.constant:
            text.append(f"\n{report.constant}", "cyan")
        if report.repairs:
            word = "what is true" if report.remark else "repair"
            text.append(f"\n{word}: {', '.join(report.repairs)}", "magenta")
        if instances := report.second_opinion.instances if report.basis else 0:
            text.append(f"\nsecond opinion: {instances} instance{'s' * (instances > 1)}", "dim")
        elif report.basis and not report.theorems:
            text.append("\nno second opinion", "dim")
        basis = f"\n{report.basis}" if report.basis else ""
        table.add_row(Text(report.id), Text.assemble(_verdict(report), (basis, "dim")), text)
    out.print(table)
    _print_notes(reports, out, details=len(reports) <= FEW)
    _print_totals(reports, out)
    _print_ending(reports, out)
