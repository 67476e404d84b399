"""The errata: which claims they are, and all of them as one LaTeX paper."""

from collections.abc import Iterator
from importlib import metadata

from proofs_checks.checking.runs import Run
from proofs_checks.exposition import latex
from proofs_checks.exposition.blocks import Bullets, Paragraph, Section, joined
from proofs_checks.exposition.outline import Outline, verdict_words
from proofs_checks.kernel.claims import Claim
from proofs_checks.paper import inventory, numbering
from proofs_checks.paper.ledger import CLAIMS, TOPICS

PAPER = "Logarithmic Regret in Preference Learning via Optimistic PAC-Bayesian Particle Ensembles"
PREFACE = (
    f"These notes are offered to the authors of “{PAPER}”. Each gives the place, the problem and "
    "the smallest fix that we know. The regret claim comes first, since it needs a new statement; "
    "most of the rest need a line. Where the paper can be read two ways, we took the kinder "
    "reading."
)
SLIPS = "Slips"
SLIPS_NOTE = "Each of these is right once a trivial case or a misprint is set aside."
ALGORITHMS_NOTE = (
    "The printed algorithms leave choices open. The divergence of a point mass from the prior, in "
    "Algorithms 1 and 2, is infinite; we take its gradient to be that of minus the log prior. "
    "Line 9 of Algorithm 5 writes the true reward where it must mean the pseudo-reward of line 7."
)
_ERRATUM = ("says", "idea", "formal", "witness", "symbols", "reading", "repair", "paper", "grounds")


def grouped() -> dict[str, list[Claim]]:
    """The paper's own statements that need a fix, by topic; the regret claim first, slips last."""
    own = [CLAIMS[name] for name in inventory.OWN_STATEMENTS]
    groups = {
        topic: [claim for claim in own if claim in TOPICS[topic] and claim.fix and not claim.slip]
        for topic in sorted(TOPICS, key=lambda topic: CLAIMS["theorem-5.1"] not in TOPICS[topic])
    } | {SLIPS: [claim for claim in own if claim.slip]}
    return {topic: claims for topic, claims in groups.items() if claims}


def _entry(outline: Outline, keys: tuple[str, ...]) -> Iterator[str]:
    claim = outline.claim
    if outline.report.problems:
        raise RuntimeError(f"{claim.id} fails its check: {outline.report.problems[0]}")
    yield rf"\subsection{{{latex.prose(outline.heading)}}}"
    yield rf"\texttt{{{latex.prose(claim.id)}}}\quad {latex.prose(claim.place)}"
    sections = outline.sections(keys)
    if "symbols" in sections:
        sections["symbols"] = _run_in(sections["symbols"])
    yield from latex.sections(sections.values(), "paragraph")


def _run_in(section: Section) -> Section:
    lines = [line for block in section.blocks if isinstance(block, Bullets) for line in block.lines]
    return Section(section.heading, [Paragraph([*joined(lines, "; "), "."], aside=True)])


def _summary(outlines: list[Outline]) -> str:
    labels: dict[str, list[str]] = {}
    for outline in outlines:
        fix = f"({verdict_words(outline.report)}). {outline.claim.fix}"
        labels.setdefault(fix, []).append(numbering.label(outline.claim.id))
    rows = (
        rf"\item \textbf{{{latex.prose('; '.join(names))}}} {latex.prose(fix)}"
        for fix, names in labels.items()
    )
    return "\n".join([r"\begin{itemize}\setlength{\parskip}{0pt}", *rows, r"\end{itemize}"])


def errata_paper() -> str:
    """The errata, with their witnesses and repairs, as a LaTeX document. All are checked first."""
    run = Run()
    groups = {topic: [Outline.of(c, run) for c in claims] for topic, claims in grouped().items()}
    everything = [outline for outlines in groups.values() for outline in outlines]
    version = metadata.version("ole-companion")
    body = [
        rf"\title{{Errata for\\ \emph{{{PAPER}}}}}\author{{ole-companion {version}}}\date{{}}",
        r"\maketitle",
        latex.prose(
            f"{PREFACE} For the checked steps of any entry, run ole-check show and its id."
        ),
        r"\section*{The fixes in brief}",
        _summary(everything),
    ]
    for topic, outlines in groups.items():
        body.append(rf"\section{{{latex.prose(topic)}}}")
        body += [SLIPS_NOTE] if topic == SLIPS else []
        for outline in outlines:
            brief = outline.claim.slip and outline.report.verdict == "proved"
            body += _entry(outline, ("grounds", "says", "repair") if brief else _ERRATUM)
    body += [r"\section{The algorithms}", latex.prose(ALGORITHMS_NOTE)]
    body += [r"\appendix", r"\section{The repaired statements}"]
    for name in dict.fromkeys(name for outline in everything for name in outline.claim.repairs):
        body += _entry(Outline.of(CLAIMS[name], run), ("says", "idea", "grounds"))
    return latex.document(body)
