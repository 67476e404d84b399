"""A run of Coq on the sources and the claims."""

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from proofs_checks.coq import record
from proofs_checks.coq.build import Build, Progress
from proofs_checks.coq.index import examples_in, theorems_in, theorems_of
from proofs_checks.coq.labelling import check_labels, check_steps
from proofs_checks.coq.pins import digest_of
from proofs_checks.coq.propositions import ledger_file
from proofs_checks.coq.rules import check_text
from proofs_checks.coq.sources import Sources, shipped_sources
from proofs_checks.coq.toolchain import CoqFailure, Untranslatable
from proofs_checks.kernel.claims import Claim
from proofs_checks.paper.catalogue import select
from proofs_checks.paper.ledger import CLAIMS
from theory.errors import InputError

GENERATED = "Ledger.v"


def all_sources() -> dict[str, str]:
    """The shipped files, and `Ledger.v` with the statements generated from the claim objects.

    Raises `CoqFailure` if a theorem's label does not fit the ledger.
    """
    sources = shipped_sources()
    check_labels(sources, CLAIMS)
    generated = [theorem for theorem in theorems_in(sources) if theorem.generated]
    claims = {theorem.name: [CLAIMS[id] for id in theorem.claims] for theorem in generated}
    try:
        return {**sources, GENERATED: ledger_file(claims)}
    except Untranslatable as error:
        raise CoqFailure(str(error)) from None


def failed(error: str) -> dict[str, Any]:
    return {"ok": False, "error": error, "theorems": [], "examples": []}


def check_sources(
    sources: Sources,
    files: Iterable[str],
    fresh: bool = False,
    report: Progress | None = None,
    claims: Mapping[str, Claim] = {},
) -> tuple[dict[str, Any], record.Record]:
    """Check these files of `sources`, all that they import, and the steps of their `claims`.

    Returns the result and its record, or raises `CoqFailure`.
    """
    check_text(sources)
    with tempfile.TemporaryDirectory(prefix="ole-coq-") as folder:
        build = Build(Path(folder), sources, files)
        audits = build.run(fresh, report or (lambda *_: None))
    checked = {file: text for file, text in sources.items() if file in audits}
    theorems: list[dict[str, Any]] = [
        {
            "name": theorem.name,
            "claims": list(theorem.claims),
            "partial": theorem.partial,
            "lacks": theorem.lacks,
            "generated": theorem.generated,
            "file": theorem.file,
            **audits[theorem.file][theorem.name],
        }
        for theorem in theorems_in(checked)
    ]
    examples = [
        {"name": e.name, "meets": list(e.meets), "file": e.file, **audits[e.file][e.name]}
        for e in examples_in(checked)
    ]
    used: dict[str, set[str]] = {}
    for theorem in theorems:
        lemmas = theorem.pop("uses")
        for id in filter(claims.__contains__, theorem["claims"]):
            used.setdefault(id, set()).update(lemmas)
    for id, lemmas in used.items():
        check_steps(sources, claims[id], lemmas)
    stating = {theorem["file"] for theorem in theorems}
    imports = {file: sorted(set(build.below([file])) - {GENERATED}) for file in stating}
    return {"ok": True, "theorems": theorems, "examples": examples}, record.Record(
        build.version,
        {id: digest_of(claims[id], claims[id].build()) for id in used},
        {file: record.digest_of(sources, below) for file, below in imports.items()},
        imports,
        theorems,
    )


def _files_stating(ids: Sequence[str]) -> list[str]:
    files = []
    for claim in select(ids, {}):
        if not theorems_of(claim.id):
            raise InputError(f"{claim.id} has no theorem in Coq; `ole-check coq` lists all")
        files += [theorem.file for theorem in theorems_of(claim.id)]
    return files


def check_in_coq(
    ids: Sequence[str] = (), fresh: bool = False, report: Progress | None = None
) -> dict[str, Any]:
    """Compile, recheck and audit the Coq sources. Raises `InputError` if Coq is missing.

    Args:
        ids: Claims, whose files alone are then checked.
        fresh: Whether to ignore the cache.
        report: Called with the work done and its total.

    Returns:
        `ok`, `theorems` and `examples`, with an `error` if not ok.

    Example:
        >>> check_in_coq(["lemma-D.3"])["ok"]  # doctest: +SKIP
        True
    """
    if isinstance(ids, str):
        raise InputError(f"give a list of claim ids, such as [{ids!r}]")
    try:
        sources = all_sources()
        files = _files_stating(ids) if ids else sources
        result, run = check_sources(sources, files, fresh, report, CLAIMS)
    except CoqFailure as failure:
        record.forget()
        return failed(str(failure))
    if not ids:
        record.keep(run)
    return result
