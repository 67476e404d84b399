"""What the text of the sources must obey, so that a label means what it says."""

import re

from proofs_checks.coq.index import examples_in, theorems_in
from proofs_checks.coq.sources import Sources
from proofs_checks.coq.toolchain import CoqFailure

# Each of these can give a theorem a hypothesis, or a name, that its own text does not show.
_HIDING = r"\b(Section|Module|Variables?|Hypothes[ie]s|Context)\b"
_COMMENT = re.compile(r"\(\*.*?\*\)", re.DOTALL)


def check_text(sources: Sources) -> None:
    """Raise `CoqFailure` unless every label is understood, and every theorem has one."""
    for file, text in sources.items():
        theorems, examples = theorems_in({file: text}), examples_in({file: text})
        code = _COMMENT.sub("", text)
        if not file.startswith("Theorems/"):
            if theorems or examples:
                raise CoqFailure(f"{file} has a label, which belongs in Theorems/")
            continue
        if found := re.search(_HIDING, code):
            raise CoqFailure(f"{file} uses {found[0]}: a theorem must state all its hypotheses")
        labelled = {theorem.name for theorem in theorems} | {example.name for example in examples}
        for name in re.findall(r"\b(?:Theorem|Example)\s+(\w+)", code):
            if name not in labelled:
                raise CoqFailure(f"{file}: the comment above {name} is missing or not understood")
        if len(re.findall(r"(?i)\blacks\s*:", text)) != sum(t.partial for t in theorems):
            raise CoqFailure(
                f"{file} has a `Lacks:` that is not the last line of a theorem's label"
            )
        for example in examples:
            if unknown := set(example.meets) - {theorem.name for theorem in theorems}:
                raise CoqFailure(f"{example.name} meets {min(unknown)}, which is not in {file}")
