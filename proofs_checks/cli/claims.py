"""`ole-check run`, `show` and `list`."""

import contextlib
import functools
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import proofs_checks
from ole.cli.terminal import JsonFlag, console, print_document, print_json, progress_bar
from ole.io.store import write_atomically
from theory.errors import InputError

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
    from proofs_checks.checking.runs import run_claims
    from proofs_checks.exposition.tables import print_run

    names = [name for group in ids or [] for name in group.split(",")]
    # Whatever a user's module prints must not mix with the report.
    with progress_bar() as bar, contextlib.redirect_stdout(sys.stderr):
        task = bar.add_task("Checking")
        done, reports = run_claims(
            names,
            claims,
            full,
            mutants,
            seed,
            True,
            lambda done, total: bar.update(task, completed=done, total=total),
        )
    result = done.result(reports)
    print_json(result) if json else print_run(reports, console())
    raise typer.Exit(0 if result["ok"] else 1)


def headlines(json: JsonFlag = False) -> None:
    """Check the main results, without searches or simulations, and give each one row."""
    from proofs_checks.checking.runs import run_headlines
    from proofs_checks.exposition.tables import print_headlines

    done, reports = run_headlines()
    result = done.result(reports)
    print_json(result) if json else print_headlines(reports, console())
    raise typer.Exit(0 if result["ok"] else 1)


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
        terminal.print_outline(shown, console())


def errata(
    ids: Annotated[list[str] | None, typer.Argument(help="Only these claims.")] = None,
    summary: Annotated[
        bool, typer.Option("--summary", help="Two pages, to paste into a referee's report.")
    ] = False,
    out: Annotated[Path | None, typer.Option(help="Write to this file, not the terminal.")] = None,
) -> None:
    """Write the errata, with witnesses and repairs, as one LaTeX paper."""
    names = [name for group in ids or [] for name in group.split(",")]
    paper = proofs_checks.errata_paper(names, summary=summary)
    print_document(paper) if out is None else write_atomically(out, paper.encode())


def list_ids(json: JsonFlag = False) -> None:
    """List the claims of the ledger, without checking them."""
    claims = proofs_checks.list_claims()
    if json:
        print_json({"claims": claims})
        return
    for claim in claims:
        console().print(f"{claim['id']:30}{claim['title']}", soft_wrap=True)
