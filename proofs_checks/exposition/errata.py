"""The errata: which claims they are, and a LaTeX paper or summary of them."""

from collections.abc import Iterator, Sequence
from importlib import metadata

from proofs_checks.checking.runs import Run
from proofs_checks.exposition import latex
from proofs_checks.exposition.blocks import Bullets, Paragraph, Section, joined
from proofs_checks.exposition.outline import Outline, verdict_words
from proofs_checks.kernel.claims import Claim
from proofs_checks.paper import catalogue, inventory, numbering
from proofs_checks.paper.ledger import CLAIMS, TOPICS
from theory.errors import require

PAPER = "Logarithmic Regret in Preference Learning via Optimistic PAC-Bayesian Particle Ensembles"
PREFACE = (
    f"These notes are offered to the authors of “{PAPER}”. Each gives the place, the problem and "
    "the smallest fix that we know. The regret claim comes first, since it needs a new statement; "
    "most of the rest need a line. Where the paper can be read two ways, we took the kinder "
    "reading."
)
CHOSEN_PREFACE = (
    f"These notes are on some statements of “{PAPER}”. Each gives the place, the problem and the "
    "smallest fix that we know."
)
SUMMARY_PREFACE = (
    "Each entry puts a statement in our own words, says what is wrong with it, and gives the "
    "smallest fix that we know. Where the paper can be read two ways, we took the kinder reading. "
    "The basis “coq” means that the proof assistant Coq has checked our argument, and “words” that "
    "only a person can check one of its steps. The verdicts are those of ole-companion {version}; "
    "“ole-check show” and the statement's number give the argument and the repaired statement."
)
SLIPS = "Slips"
SLIPS_NOTE = "Each of these is right once a trivial case or a misprint is set aside."
ALGORITHMS_NOTE = (
    "The printed algorithms leave choices open. The divergence of a point mass from the prior, in "
    "Algorithms 1 and 2, is infinite; we take its gradient to be that of minus the log prior. "
    "Line 9 of Algorithm 5 writes the true reward where it must mean the pseudo-reward of line 7."
)
_ERRATUM = ("says", "idea", "formal", "witness", "symbols", "reading", "repair", "paper", "grounds")


def grouped(ids: Sequence[str] = ()) -> dict[str, list[Claim]]:
    """These claims, or else the paper's own that need a fix, by topic: regret first, slips last."""
    own = [CLAIMS[name] for name in inventory.OWN_STATEMENTS]
    if ids:
        own = catalogue.select(ids, {})
        for claim in own:
            needs_fix = bool(claim.fix or claim.slip)
            require(needs_fix, f"{claim.id} has no erratum; `ole-check show` gives its verdict")
    groups = {
        topic: [claim for claim in own if claim in TOPICS[topic] and claim.fix and not claim.slip]
        for topic in sorted(TOPICS, key=lambda topic: CLAIMS["theorem-5.1"] not in TOPICS[topic])
    } | {SLIPS: [claim for claim in own if claim.slip]}
    return {topic: claims for topic, claims in groups.items() if claims}


def _checked(claim: Claim, run: Run) -> Outline:
    outline = Outline.of(claim, run)
    if outline.report.problems:
        raise RuntimeError(f"{claim.id} fails its check: {outline.report.problems[0]}")
    return outline


def _entry(outline: Outline, keys: tuple[str, ...]) -> Iterator[str]:
    claim = outline.claim
    yield rf"\subsection{{{latex.prose(outline.heading)}}}"
    yield rf"\texttt{{{latex.prose(claim.id)}}}\quad {latex.prose(claim.place)}"
    sections = outline.sections(keys)
    if "symbols" in sections:
        sections["symbols"] = _run_in(sections["symbols"])
    yield from latex.sections(sections.values(), "paragraph")


def _run_in(section: Section) -> Section:
    lines = [line for block in section.blocks if isinstance(block, Bullets) for line in block.lines]
    return Section(section.heading, [Paragraph([*joined(lines, "; "), "."], aside=True)])


def _fixes(outlines: list[Outline]) -> str:
    labels: dict[str, list[str]] = {}
    for outline in outlines:
        fix = f"({verdict_words(outline.report)}). {outline.claim.fix}"
        labels.setdefault(fix, []).append(numbering.label(outline.claim.id))
    rows = (
        rf"\item \textbf{{{latex.prose('; '.join(names))}}} {latex.prose(fix)}"
        for fix, names in labels.items()
    )
    return "\n".join([r"\begin{itemize}\setlength{\parskip}{0pt}", *rows, r"\end{itemize}"])


def _finding(outlines: Sequence[Outline]) -> str:
    """Statements that fail for one reason and share a fix, in the words of the first."""
    claim = outlines[0].claim
    names = "; ".join(numbering.label(outline.claim.id) for outline in outlines)
    heading = rf"\textbf{{{latex.prose(names)}}}"
    if claim.slip:
        return heading + latex.prose(f". {claim.slip} {claim.fix}")
    parts = {"Claim": f"{claim.title}.", "Problem": claim.idea, "Fix": claim.fix}
    labelled = (rf"\emph{{{label}:}} {latex.prose(text)}" for label, text in parts.items())
    return " ".join([heading, latex.prose(f"({_standing(outlines[0])})."), *labelled])


def _standing(outline: Outline) -> str:
    return f"{verdict_words(outline.report)}; basis {outline.report.basis}"


def _referee_summary(groups: dict[str, list[Outline]], version: str) -> list[str]:
    """Plain paragraphs with no macro of ours, so that any of them can be pasted into a report."""
    body = [
        r"\newgeometry{margin=1.8cm}\small\setlength{\parskip}{0.3em}\setlength{\rightskip}{0pt}",
        rf"{{\normalsize\textbf{{Errata in brief for \emph{{{PAPER}}}}}}}",
        latex.prose(SUMMARY_PREFACE.format(version=version)),
    ]
    for topic, outlines in groups.items():
        alike: dict[tuple[str, ...], list[Outline]] = {}
        for outline in outlines:
            claim = outline.claim
            reason = claim.slip or claim.idea, claim.fix, _standing(outline)
            alike.setdefault(reason, []).append(outline)
        findings = list(map(_finding, alike.values()))
        body.append(rf"\smallskip{{\normalsize\textbf{{{latex.prose(topic)}}}}}\nopagebreak")
        body += [" ".join([SLIPS_NOTE, *findings])] if topic == SLIPS else findings
    return body


def errata_paper(ids: Sequence[str] = (), *, summary: bool = False) -> str:
    """The errata, with their witnesses and repairs, as a LaTeX document. All are checked first.

    Args:
        ids: Only these claims, by id or by the paper's number.
        summary: Give only each one's reason and fix, in at most two pages.

    Returns:
        A complete document.

    Example:
        >>> paper = errata_paper(["eq-3.4"], summary=True)
    """
    run, chosen = Run(), grouped([ids] if isinstance(ids, str) else ids)
    groups = {topic: [_checked(c, run) for c in claims] for topic, claims in chosen.items()}
    everything = [outline for outlines in groups.values() for outline in outlines]
    version = metadata.version("ole-companion")
    if summary:
        return latex.document(_referee_summary(groups, version))
    preface = CHOSEN_PREFACE if ids else PREFACE
    body = [
        rf"\title{{Errata for\\ \emph{{{PAPER}}}}}\author{{ole-companion {version}}}\date{{}}",
        r"\maketitle",
        latex.prose(
            f"{preface} For the checked steps of any entry, run ole-check show and its id."
        ),
        r"\section*{The fixes in brief}",
        _fixes(everything),
    ]
    for topic, outlines in groups.items():
        body.append(rf"\section{{{latex.prose(topic)}}}")
        body += [SLIPS_NOTE] if topic == SLIPS else []
        for outline in outlines:
            brief = outline.claim.slip and outline.report.verdict == "proved"
            body += _entry(outline, ("grounds", "says", "repair") if brief else _ERRATUM)
    body += [r"\section{The algorithms}", latex.prose(ALGORITHMS_NOTE)] * (not ids)
    repairs = dict.fromkeys(name for outline in everything for name in outline.claim.repairs)
    body += [r"\appendix", r"\section{The repaired statements}"] * bool(repairs)
    for name in repairs:
        body += _entry(_checked(CLAIMS[name], run), ("says", "idea", "grounds"))
    return latex.document(body)
