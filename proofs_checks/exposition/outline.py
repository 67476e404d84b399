"""All that there is to say of one claim, in sections."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from proofs_checks.checking import descriptions, standing
from proofs_checks.checking.reports import Report
from proofs_checks.checking.runs import Run
from proofs_checks.exposition import mathematics
from proofs_checks.exposition.blocks import (
    Block,
    Bullets,
    CoqName,
    CoqSource,
    Line,
    Link,
    Math,
    Paragraph,
    Section,
    Strong,
    joined,
)
from proofs_checks.kernel.claims import Claim, Refutation
from proofs_checks.kernel.verdicts import Finding
from proofs_checks.paper import catalogue, notation, numbering, vocabulary
from proofs_checks.paper.ledger import CLAIMS

# Of a page. The terminal has its own.
ORDER = (
    *("grounds", "says", "words", "formal", "symbols", "reading", "idea", "witness", "steps"),
    *("repair", "coq", "checks", "relatives", "paper"),
)


def verdict_words(report: Report) -> str:
    if report.problems:
        return "FAILED"
    return f"slip: {report.verdict}" if report.slip else str(report.verdict)


def links(names: Iterable[str]) -> Line:
    return joined([[Link(name, name)] for name in names])


def _paragraph(text: str | None, lead: str = "", aside: bool = False) -> Iterator[Paragraph]:
    if text:
        yield Paragraph([Strong(lead), " ", text] if lead else [text], aside)


def terms_of(finding: Finding, *texts: str) -> Iterator[Block]:
    """The meanings of the words in an argument, and in these texts about it."""
    whys = [step.why for step in descriptions.links_of(finding)]
    whys += [f"{why} {formula}" for why, formula, _ in descriptions.coq_steps(finding)]
    if words := vocabulary.words_in(" ".join([*texts, *whys])):
        yield Bullets([[Strong(word.name), ": ", word.meaning] for word in words])


@dataclass(frozen=True)
class Outline:
    """`report` is that of `run`; the evidence in it is shown, and none is gathered here."""

    claim: Claim
    finding: Finding
    report: Report

    @classmethod
    def of(cls, claim: Claim, run: Run) -> "Outline":
        return cls(claim, run.checker.check(claim), run.report(claim, trials=False))

    @property
    def heading(self) -> str:
        """It carries the number and the verdict, lest a false title be read as a fact."""
        label = numbering.label(self.claim.id)
        return f"{label} ({verdict_words(self.report)}): {self.claim.title}"

    def sections(self, keys: Sequence[str]) -> dict[str, Section]:
        """Those of these sections that the claim has, in this order."""
        verdict, remark = self.report.verdict, self.report.remark
        refuted = verdict == "refuted"
        parts = {
            "grounds": ("", self._grounds),
            "says": ("The statement refuted" if refuted else "Statement", self._says),
            "idea": (
                {"proved": "The idea", "refuted": "Why it fails"}.get(verdict, "Where it stands"),
                self._idea,
            ),
            "witness": ("The witness", self._witness),
            "formal": ("What the witness breaks" if refuted else "In symbols", self._formal),
            "symbols": ("Notation", self._symbols),
            "words": ("Terms", self._words),
            "reading": ("Our reading", lambda: _paragraph(self.claim.reading)),
            "steps": ("Steps for the witness" if refuted else "Proof", self._steps),
            "repair": ("What is true" if remark else "The repair", self._repair),
            "coq": ("In Coq", self._coq),
            "checks": ("Further checks", self._checks),
            "relatives": ("Related claims", self._relatives),
            "paper": ("In the paper", self._paper),
        }
        made = {key: Section(parts[key][0], list(parts[key][1]())) for key in keys}
        return {key: section for key, section in made.items() if section.blocks}

    @property
    def meanings(self) -> dict[str, str]:
        """From the NOTATION of the claim's module, and in the ledger from the shared one too."""
        own = getattr(self.claim.build, "__globals__", {}).get("NOTATION")
        shared = notation.NOTATION if self.claim.id in CLAIMS else {}
        return {**shared, **(own if isinstance(own, Mapping) else {})}

    def expressions(self) -> Iterator[Any]:
        argument = self.finding.argument
        if getattr(argument, "statement", None) is not None:
            yield from argument.statement.expressions()
        for step in descriptions.links_of(self.finding):
            yield from step.relation.parts
        for premise in self.finding.left_to_reader:
            yield from premise.parts
        for pair in getattr(argument, "witness", {}).items():
            yield from pair

    def _grounds(self) -> Iterator[Block]:
        for problem in self.report.problems:
            yield from _paragraph(problem, "Failed.")
        if qualifier := standing.qualifier(self.report):
            text = f"{standing.QUALIFIERS[qualifier]} {self.claim.slip}".strip()
            yield from _paragraph(text, f"{qualifier.capitalize()}.")
        yield from _paragraph(" ".join(standing.grounds(self.report)), aside=True)
        for step in self.report.left_to_reader if not self.finding.left_to_reader else ():
            yield from _paragraph(step, "Not checked.", aside=True)

    def _says(self) -> Iterator[Block]:
        yield from _paragraph(self.claim.says or self.claim.title)

    def _idea(self) -> Iterator[Block]:
        yield from _paragraph(self.claim.idea)
        yield from _paragraph(self.report.missing, "What is missing.")

    def _formal(self) -> Iterator[Block]:
        if statement := getattr(self.finding.argument, "statement", None):
            yield mathematics.statement_block(statement)

    def _symbols(self) -> Iterator[Block]:
        if lines := list(mathematics.glossary(self.expressions(), self.meanings)):
            yield Bullets(lines)

    def _words(self) -> Iterator[Block]:
        claim, reason = self.claim, getattr(self.finding.argument, "reason", "")
        if claim.id in CLAIMS:  # A user's own claim may mean something else by these words.
            texts = claim.title, claim.says, claim.idea, claim.reading, claim.fix, reason
            yield from terms_of(self.finding, *texts)

    def _witness(self) -> Iterator[Block]:
        argument = self.finding.argument
        if self.report.verdict != "refuted":
            return
        if argument.witness:
            yield Paragraph(mathematics.assignment(argument.witness))
        yield from _paragraph(argument.reason)
        if type(argument) is not Refutation:
            return
        checked: Line = ["The kernel checks that the hypotheses hold and the conclusion fails."]
        if argument.grows is not None:
            floor: Line = (
                [] if argument.ratio is None else [": it is at least ", Math(argument.ratio)]
            )
            checked = [
                *("The kernel checks the hypotheses for every ", Math(argument.grows), " ≥ "),
                Math(argument.start),
                ", and that the ratio of the two sides grows without bound, whatever the constants",
                *floor,
                ".",
            ]
        yield Paragraph(checked, aside=True)
        if self.finding.left_to_reader:
            yield Paragraph([Strong("Left to the reader"), ", for the reason above:"])
            yield Bullets([mathematics.hypothesis(line) for line in self.finding.left_to_reader])

    def _steps(self) -> Iterator[Block]:
        if self.report.citation_only:
            yield Paragraph(["This proof is the application of one cited theorem or assumption."])
        if self.finding.steps:
            yield mathematics.steps_block(self.finding)
        if descriptions.coq_steps(self.finding):
            yield mathematics.coq_steps_block(self.finding)
        for lead, assumed, how in (
            ("Cites.", False, "from the literature"),
            ("Assumes.", True, "on trust"),
        ):
            named = [[Link(t, t.name)] for t in self.finding.cites if t.assumed == assumed]
            if named:
                opening = f" The steps, or their lemmas, take the following {how}: "
                yield Paragraph([Strong(lead), opening, *joined(named, "; "), "."])
        if self.finding.cites and self.report.basis == "coq":
            yield Paragraph(["You need not trust that: Coq proves the claim from definitions."])

    def _coq(self) -> Iterator[Block]:
        for theorem in self.report.theorems:
            covers = f" covers {'part' if theorem.lacks else 'all'} of the claim. Its statement is "
            origin = "generated from the one in symbols" if theorem.generated else "as follows"
            name = Link(CoqName(theorem.name), theorem.name)
            yield Paragraph(["The theorem ", name, f"{covers}{origin}:"])
            yield CoqSource(theorem.statement)
            yield from _paragraph(theorem.lacks, "What it lacks.")
            axioms = ", ".join(f"`{axiom}`" for axiom in theorem.axioms) or "None"
            yield from _paragraph(f"{axioms}.", "Its axioms.", aside=True)

    def _repair(self) -> Iterator[Block]:
        yield from _paragraph(self.claim.fix)
        if self.claim.repairs:
            yield Bullets([_entry(name) for name in self.claim.repairs])

    def _checks(self) -> Iterator[Block]:
        lines: list[Line] = []
        if self.report.verdict == "proved" and (example := self._example()):
            values = mathematics.assignment(example)
            lines.append([Strong("Example."), " The hypotheses can be met. ", *values])
        for mutant in self.claim.mutants if self.report.mutants else ():
            ending = "a counterexample breaks the statement, and the check fails."
            lines.append([Strong("A false variant."), f" When {mutant.change}, {ending}"])
        lines += [
            [Strong(f"{found.kind.capitalize()}."), " ", mathematics.sentence(found.detail)]
            for found in self.report.evidence
            if found.kind in ("search", "simulation")
        ]
        if lines:
            yield Bullets(lines)

    def _example(self) -> dict[Any, Any]:
        """Without the names that only related statements have."""
        argument = self.finding.argument
        if not argument.example:
            return {}
        stated = mathematics.symbols_of(argument.statement.expressions()).keys()
        return {
            name: value
            for name, value in argument.example.items()
            if stated & mathematics.symbols_of([name]).keys()
        }

    def _relatives(self) -> Iterator[Block]:
        names = [name for name in catalogue.relatives(self.claim) if name not in self.claim.repairs]
        if names:
            yield Bullets([_entry(name) for name in names])

    def _paper(self) -> Iterator[Block]:
        if self.claim.uses:
            yield Paragraph(["The paper's argument for it uses ", *links(self.claim.uses), "."])
        if later := catalogue.downstream(self.claim):
            if self.report.verdict == "refuted" and not standing.qualifier(self.report):
                proofs, each = ("proofs", "each of which") if later[1:] else ("proof", "which")
                opening = f"It takes down the paper's {proofs} of "
                yield Paragraph([opening, *links(later), f", {each} has a verdict of its own."])
            else:
                yield Paragraph(["The paper builds on it in ", *links(later), "."])


def _entry(name: str) -> Line:
    """Another claim. Its title is in quotes, since it may be false."""
    return [Link(name, name), *([f": “{CLAIMS[name].title}”"] if name in CLAIMS else [])]
