"""`ole-check coq`."""

import textwrap
from typing import Annotated, Any

import typer

from ole.cli.terminal import JsonFlag, print_json, progress_bar
from theory.errors import require


def _print(result: dict[str, Any], summary: bool) -> None:
    if not result["ok"]:
        print(f"{result['error']}\n\nThe Coq check failed.")
        return
    theorems = result["theorems"]
    for theorem in [] if summary else theorems:
        print(f"{theorem['name']}  ({', '.join(theorem['claims'])})  {theorem['file']}")
        print(textwrap.indent(theorem["statement"], "    "))
        if theorem["partial"]:
            print(f"  partial: {theorem['lacks']}")
        print(f"  axioms: {', '.join(theorem['axioms']) or 'none'}\n")
    claims = {claim for theorem in theorems for claim in theorem["claims"]}
    whole = {claim for theorem in theorems if not theorem["partial"] for claim in theorem["claims"]}
    print(
        f"Checked in Coq: {len(theorems)} theorems for {len(claims)} claims, "
        f"{len(claims - whole)} of them only in part. Every axiom is on the allowed list."
    )


def coq(
    ids: Annotated[
        list[str] | None,
        typer.Argument(help="Check only the files that state these claims.", metavar="[ID]..."),
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Reuse nothing from the cache.")] = False,
    summary: Annotated[bool, typer.Option("--summary", help="Print only the last line.")] = False,
    if_installed: Annotated[
        bool, typer.Option("--if-installed", help="Without Coq, say so in one line and exit 0.")
    ] = False,
    ship: Annotated[
        bool, typer.Option("--record", help="Replace the package's recorded run with this one.")
    ] = False,
    json: JsonFlag = False,
) -> None:
    """Compile and recheck the Coq proofs, and list each theorem's statement and axioms."""
    from proofs_checks.coq import record
    from proofs_checks.coq.checking import check_in_coq, failed
    from proofs_checks.coq.toolchain import NotInstalled, how_to_recheck

    require(not (ship and ids), "a record is of all the claims, so name none")
    try:
        with progress_bar() as bar:
            task = bar.add_task("Coq", total=None)
            result = check_in_coq(
                ids or (), fresh, lambda done, total: bar.update(task, completed=done, total=total)
            )
    except NotInstalled:
        if not if_installed:
            raise
        line = f"The Coq proofs were not rechecked here. {how_to_recheck()}"
        return print_json(failed(line)) if json else print(line)
    if ship and result["ok"] and (run := record.local()):
        record.ship(run)
    if json:
        print_json(result)
    else:
        _print(result, summary)
    raise typer.Exit(0 if result["ok"] else 1)
