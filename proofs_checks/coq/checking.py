"""A run of Coq on the sources, and the memory of the last one that succeeded."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from proofs_checks.coq import cache
from proofs_checks.coq.build import Build, Report, checker_digest
from proofs_checks.coq.index import examples_in, shipped_theorems, theorems_in, theorems_of
from proofs_checks.coq.rules import check_text
from proofs_checks.coq.sources import Sources, digest, shipped_sources
from proofs_checks.coq.toolchain import INSTALL, Rejected, is_installed
from theory.errors import InputError


def all_sources() -> dict[str, str]:
    """The shipped files, and `Ledger.v` with the statements generated from the claim objects.

    Raises `Rejected` if a theorem's label does not fit the ledger.
    """
    from proofs_checks.coq.labelling import check_labels
    from proofs_checks.coq.propositions import ledger_file
    from proofs_checks.coq.translation import Untranslatable
    from proofs_checks.paper.ledger import CLAIMS

    sources = shipped_sources()
    check_labels(sources, CLAIMS)
    generated = [theorem for theorem in theorems_in(sources) if theorem.generated]
    claims = {theorem.name: [CLAIMS[id] for id in theorem.claims] for theorem in generated}
    try:
        return {**sources, "Ledger.v": ledger_file(claims)}
    except Untranslatable as error:
        raise Rejected(str(error)) from None


def failed(error: str) -> dict[str, Any]:
    return {"ok": False, "error": error, "theorems": [], "examples": []}


def check_sources(
    sources: Sources, files: Iterable[str], fresh: bool = False, report: Report | None = None
) -> dict[str, Any]:
    """Check these files of `sources`, and all that they import."""
    with tempfile.TemporaryDirectory(prefix="ole-coq-") as folder:
        try:
            check_text(sources)
            audits = Build(Path(folder), sources, files).run(fresh, report or (lambda *_: None))
        except Rejected as failure:
            return failed(str(failure))
    checked = {file: text for file, text in sources.items() if file in audits}
    theorems = [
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
    return {"ok": True, "theorems": theorems, "examples": examples}


def _files_stating(ids: Sequence[str]) -> list[str]:
    from proofs_checks.paper.catalogue import select

    files = []
    for claim in select(ids, {}):
        if not theorems_of(claim.id):
            raise InputError(f"{claim.id} has no theorem in Coq; `ole-check coq` lists all")
        files += [theorem.file for theorem in theorems_of(claim.id)]
    return files


def _run_name(sources: Sources) -> str:
    return f"run-{digest(checker_digest(), sources)}"


def check_in_coq(
    ids: Sequence[str] = (), fresh: bool = False, report: Report | None = None
) -> dict[str, Any]:
    """Compile, recheck and audit the Coq sources: all, or the files that state these claims.

    Returns `{ok, theorems, examples}`, with an `error` if not ok. `fresh` ignores the cache, and
    `report(done, total)` follows the work. Raises `InputError` if Coq is missing.
    """
    if isinstance(ids, str):
        raise InputError(f"give a list of claim ids, such as [{ids!r}]")
    try:
        sources = all_sources()
    except Rejected as failure:
        return failed(str(failure))
    result = check_sources(sources, _files_stating(ids) if ids else sources, fresh, report)
    if not result["ok"]:
        cache.forget_record(_run_name(sources))
    elif not ids:
        cache.write_record(_run_name(sources), result)
    return result


def last_run() -> dict[str, Any] | None:
    """The result of a full, successful run on these very sources and claims, if there was one."""
    if not any(cache.folder().glob("run-*.json")):
        return None  # Spares generating the statements.
    try:
        record = cache.read_record(_run_name(all_sources()))
    except Rejected:
        return None
    return record if record and record.get("ok") is True else None


def not_rechecked(installed: bool | None = None) -> str:
    """One line on what has not been rechecked in Coq here, and how to do so."""
    claims = {claim for theorem in shipped_theorems() for claim in theorem.claims}
    ready = is_installed() if installed is None else installed
    how = "run `ole-check coq`" if ready else f"run `{INSTALL}`, then `ole-check coq`"
    return f"The Coq proofs of {len(claims)} claims were not rechecked here: {how}."
