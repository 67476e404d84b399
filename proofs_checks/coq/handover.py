"""`write_coq`: an answer of the prover in a Coq file, compiled if Coq is installed."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ole.io.store import write_atomically
from proofs_checks.coq import toolchain
from proofs_checks.prover import questions, worker
from theory.errors import require


def check_destination(path: Path) -> None:
    is_module = re.fullmatch(r"[^\W\d][\w']*\.v", path.name)
    require(
        bool(is_module), f"Coq needs a name such as my_proof.v, of letters, digits and _: {path}"
    )
    require(path.parent.is_dir(), f"there is no folder {path.parent} for the Coq file")


def write_coq(answer: Mapping[str, Any], path: str | Path) -> dict[str, Any]:
    """Write a proof or a counterexample as a file for `coqc`.

    Args:
        answer: What `prove` or `best_constant` returned, or a certificate.
        path: The file to write.

    Returns:
        `coq`, which is the path, or None if nothing was written; `coq_compiled`, which says whether
        Coq accepted the file on this machine; and a `coq_note` that says why not.

    Example:
        >>> write_coq(prove("x^2 <= x", {"x": (0, 1)}), "square.v")["coq"]
        'square.v'
    """
    check_destination(Path(path))
    text, note = _text(answer)
    compiled = False
    if text is not None:
        try:
            with tempfile.TemporaryDirectory() as folder:
                toolchain.require_libraries(Path(folder), ["Interval"] * ("From Interval" in text))
                (Path(folder) / "Answer.v").write_text(text, "utf-8")
                toolchain.compile_file(Path(folder), "Answer.v")
            compiled = True
        except toolchain.NotInstalled as missing:
            note = str(missing)
        except toolchain.CoqFailure as rejection:
            text, note = None, f"Coq rejected our translation: {str(rejection).splitlines()[-1]}"
    if text is not None:
        write_atomically(Path(path), text.encode())
    return {"coq": text and str(path), "coq_compiled": compiled, "coq_note": note}


def _text(answer: Mapping[str, Any]) -> tuple[str | None, str | None]:
    if not questions.has_evidence(answer):
        return None, "there is neither a proof nor a counterexample"
    found = worker.gathered("proofs_checks.coq.export.tasks:findings", answer)
    if "text" in found:
        return found["text"], None
    return None, found.get("obstacle", f"the translation takes over {questions.EXPORT_SECONDS} s")
