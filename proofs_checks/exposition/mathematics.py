"""A formal statement, its symbols and its steps, as blocks of text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import sympy as sp

from proofs_checks.checking import descriptions
from proofs_checks.exposition.blocks import (
    Clauses,
    CoqName,
    Formula,
    Line,
    Link,
    Math,
    ProofStep,
    Steps,
    joined,
)
from proofs_checks.exposition.plain import plain
from proofs_checks.exposition.reasoning import reasoning
from proofs_checks.kernel.claims import Claim
from proofs_checks.kernel.statements import Premise, Relation, Statement, Theorem
from proofs_checks.kernel.steps import Links, Step
from proofs_checks.kernel.terms import Axis, Family, Variable, real, table
from proofs_checks.kernel.verdicts import Finding
from theory.functions import NamedFunction, entropy, kl, logit


def sentence(text: str) -> str:
    """With a full stop, and a capital unless it starts with mathematics."""
    first = text.partition(" ")[0].rstrip(",:")
    is_word = first == "a" or (
        re.fullmatch(r"[a-z]{2,}", first) and first not in ("exp", "kl", "ln")
    )
    text = text[0].upper() + text[1:] if is_word else text
    text = text.replace("eq. ", "Eq. ", 1) if text.startswith("eq. ") else text
    return text if not text or text.endswith(".") else text + "."


def hypothesis(line: Relation | Premise) -> Line:
    if isinstance(line, Relation):
        return [Formula(line)]
    words = re.split(r"<(\d+)>", line.text)
    return [Math(line.parts[int(word)]) if n % 2 else word for n, word in enumerate(words)]


def _chained(hypotheses: Sequence[Any]) -> list[Line]:
    """A line for each, but a ≤ x and x ≤ b share one."""
    shown: list[Line] = []
    before: Any
    for before, this in zip([None, *hypotheses], hypotheses, strict=False):
        both = isinstance(before, Relation) and isinstance(this, Relation)
        if both and before.lhs == this.lhs and ">" in before.op and "<" in this.op:
            flipped = Relation(before.rhs, before.op.replace(">", "<"), before.lhs)
            shown[-1] = [Formula(flipped), Formula(this, continued=True)]
        elif both and before.rhs == this.lhs and "<" in before.op and "<" in this.op:
            shown[-1] = [*shown[-1], Formula(this, continued=True)]
        else:
            shown.append(hypothesis(this))
    return shown


def _is_routine(line: Relation | Premise) -> bool:
    """It only gives the range of one quantity."""
    simple = (Variable, Family, sp.Rational)
    return isinstance(line, Relation) and all(
        isinstance(side, simple) or isinstance(-side, simple) for side in line.parts
    )


def _listed(things: Iterable[Any]) -> Line:
    return joined([[Math(thing)] for thing in things])


def _definitions(expressions: Iterable[sp.Expr], known: Sequence[Any] = ()) -> list[Line]:
    new = [name for name in descriptions.abbreviations(expressions) if name not in known]
    return [[Formula(Relation(name, "=", name.body))] for name in new]


def statement_block(statement: Statement) -> Clauses:
    counts, positives = descriptions.implicit_hypotheses(statement)
    positives = [x for x in positives if x not in statement.constants]
    routine = [
        *([["whole ", *_listed(counts), " ≥ 1"]] if counts else []),
        *([[*_listed(positives), " > 0"]] if positives else []),
        *_chained([line for line in statement.hypotheses if _is_routine(line)]),
    ]
    further = _chained([line for line in statement.hypotheses if not _is_routine(line)])
    introduced = [thing for thing in statement.introduces if not isinstance(thing, Axis)]
    clauses: dict[str, Sequence[Line]] = {
        "For some": [[*_listed(statement.constants), " > 0"]] if statement.constants else [],
        "For all": [joined(routine, "; ")] if routine else [],
        "If": [[*line, ";" if n < len(further) else ","] for n, line in enumerate(further, 1)],
        "There are": [_listed(introduced)] if introduced else [],
        "With" if introduced else "Then" if further else "We have": _chained(statement.conclusions),
        "Where": _definitions(statement.expressions()),
    }
    return Clauses([(heading, lines) for heading, lines in clauses.items() if lines])


def assignment(values: Mapping[Any, Any]) -> Line:
    """In sentences. The value of an axis is its law."""
    line: list[Any] = []
    for axis, law in ((key, law) for key, law in values.items() if isinstance(key, Axis)):
        several = [f" have {len(law)} outcomes, with the probabilities ", Math(law), ". "]
        line += ["Let ", Math(axis), *(several if law[1:] else [" have a single outcome. "])]
    rest: list[Line] = [
        [Math(x), " = ", Math(values[x])] for x in values if not isinstance(x, Axis)
    ]
    line += ["Take ", *joined(rest, "; "), "."] * bool(rest)
    if any(isinstance(value, sp.Expr) and value.has(table) for value in values.values()):
        line.append(" A list has one entry for each value of its subscript.")
    return line


def steps_block(finding: Finding) -> Steps:
    shown = descriptions.links_of(finding)
    chains: list[Any] = [step for step in finding.steps if type(step.reason) is Links]
    previous = {
        b: a for c in chains for a, b in zip(c.reason.steps, c.reason.steps[1:], strict=False)
    }
    numbers = {step: n for n, step in enumerate(shown, start=1)}
    numbers.update({chain: numbers[chain.reason.steps[-1]] for chain in chains})
    named, steps = descriptions.abbreviations(finding.argument.statement.expressions()), []
    for before, step in zip([None, *shown], shown, strict=False):
        sources = dict.fromkeys(_source(s, numbers) for s in descriptions.sources_of(step))
        steps.append(
            ProofStep(
                _definitions(step.relation.parts, named),
                Formula(step.relation, before is not None and previous.get(step) is before),
                sentence(step.why),
                descriptions.kind_shown(step),
                joined([[source] for source in sources if source], "; "),
                reasoning(*finding.certified[step], "the difference")
                if step in finding.certified
                else None,
            )
        )
        named += descriptions.abbreviations(step.relation.parts)
    return Steps(steps)


def coq_steps_block(finding: Finding) -> Steps:
    return Steps(
        [
            ProofStep([], formula, why, "coq", [Link(CoqName(lemma), lemma)])
            for why, formula, lemma in descriptions.coq_steps(finding)
        ]
    )


def _source(source: Any, numbers: Mapping[Step, int]) -> str | Link | None:
    if type(source) is Step:
        return f"step {numbers[source]}" if source in numbers else None
    name = descriptions.source_name(source)
    if name is None or type(source) in descriptions.RULE_NAMES:
        return name
    assumed = isinstance(source, Theorem) and source.assumed
    return Link(source.id if isinstance(source, Claim) else source, name + " (assumed)" * assumed)


def symbols_of(expressions: Iterable[Any]) -> dict[str, Any]:
    """Each symbol under its key in a NOTATION, and each named function under its class's name."""
    found: dict[str, Any] = {}
    for expression in expressions:
        for node in sp.preorder_traversal(sp.sympify(expression, strict=True)):
            if isinstance(node, NamedFunction):
                found.setdefault(f"function {type(node).__name__}", node)
            elif isinstance(node, Family):
                key = f"{node.name}()"
                if key not in found or not all(isinstance(a, Axis) for a in found[key].args):
                    found[key] = node
            elif isinstance(node, Variable | Axis):
                found.setdefault(node.name, node)
                if node.size is not None:
                    found.setdefault(node.size.name, node.size)
    return found


def _formulas(symbols: Mapping[str, Any]) -> Iterator[Line]:
    for node in symbols.values():
        if isinstance(node, NamedFunction):
            names = {kl: "pq", entropy: "p", logit: "p"}.get(type(node), "x")
            arguments = [real(name) for name in names]
            yield [Formula(Relation(type(node)(*arguments), "=", node.definition(*arguments)))]


def formulas_in(finding: Finding) -> list[Line]:
    """The definitions of the named functions in a derivation."""
    return list(_formulas(symbols_of(part for s in finding.steps for part in s.relation.parts)))


def glossary(expressions: Iterable[Any], meanings: Mapping[str, str]) -> Iterator[Line]:
    """Exactly the symbols of these expressions: functions by formula, and the rest in words."""
    symbols = symbols_of(expressions)
    yield from _formulas(symbols)
    for key, node in sorted(symbols.items(), key=lambda item: plain(item[1]).lower()):
        if isinstance(node, Axis) and node.size is None:
            over = "E and Pr" if node.name == "omega" else f"E with the subscript {plain(node)}"
            what = meanings.get(key, "an outcome with any law")
            yield [f"{over}: over {what}"]
        elif isinstance(node, Axis):
            yield [Math(node), f": {meanings.get(key, 'an index')}, from 1 to ", Math(node.size)]
        elif not isinstance(node, NamedFunction):
            yield [Math(node), f": {meanings.get(key) or _kind(node)}"]


def _kind(node: Any) -> str:
    if isinstance(node, Family):
        is_random = any(isinstance(a, Axis) and a.size is None for a in node.args)
        return "a random variable" if is_random else "a sequence of real numbers"
    return "a whole number" if node.sort == "count" else "a real number"
