"""`claim_document`: one claim as a file to quote."""

from pathlib import Path

from proofs_checks.checking.runs import Run
from proofs_checks.exposition.outline import Outline
from proofs_checks.paper import catalogue
from theory.errors import require


def outline_of(id: str, claims_file: str | Path | None = None) -> Outline:
    own = catalogue.load_claims(claims_file) if claims_file is not None else {}
    (claim,) = catalogue.select([id], own)
    return Outline.of(claim, Run(own=own))


def claim_document(id: str, format: str, *, claims_file: str | Path | None = None) -> str:
    """A claim and its checked steps as a complete document, in the format "latex" or "html"."""
    from proofs_checks.exposition import html, latex

    writers = {"latex": latex.latex_document, "html": html.html_document}
    require(format in writers, f"the format is latex or html, not {format!r}")
    return writers[format](outline_of(id, claims_file))
