"""An answer of the prover as a LaTeX document."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import sympy as sp

from proofs_checks.evidence.answers import Evidence, evidence_in
from proofs_checks.exposition import latex, tex
from proofs_checks.exposition.blocks import Formula, Math, Paragraph, joined
from proofs_checks.exposition.reasoning import is_routine, reasoning
from proofs_checks.kernel.intervals import enclose, precision
from proofs_checks.kernel.statements import Relation
from proofs_checks.prover import syntax
from proofs_checks.prover.certificates import Argument
from proofs_checks.prover.formulas import Builder
from proofs_checks.prover.problems import Inequality

_AROUND = {
    "sqrt": r"\sqrt{%s}", "abs": r"\left|%s\right|", "ceil": r"\left\lceil %s\right\rceil",
    "floor": r"\left\lfloor %s\right\rfloor",
}  # fmt: skip
_NAMES = {"log": "ln"}
_DEFINITIONS = {
    "kl": r"\operatorname{kl}(p,q)=p\ln\frac pq+(1-p)\ln\frac{1-p}{1-q}",
    "sigmoid": r"\operatorname{sigmoid}(x)=1/(1+e^{-x})",
    "softplus": r"\operatorname{softplus}(x)=\ln(1+e^x)",
}
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def _typed(tree: Any, least: int = _SUM) -> str:
    """The statement with its terms as they were typed, which SymPy would rearrange."""
    kind, parts = tree.data, tree.children
    if len(parts) == 1 and kind not in ("number", "name"):
        return _typed(parts[0], least)
    if kind == "number":
        text = re.sub(r"[eE]\+?(.*)", r"\\cdot 10^{\1}", parts[0])
        binding = _ATOM if text == parts[0] else _PRODUCT
    elif kind == "name":
        text, binding = tex.tex(sp.Symbol(parts[0])), _ATOM
    elif kind == "call" and parts[0] == "sum":
        index, first, last = map(_typed, parts[2:])
        text, binding = rf"\sum_{{{index}={first}}}^{{{last}}} {_typed(parts[1], _PRODUCT)}", _SUM
    elif kind == "call":
        call = rf"\operatorname{{{_NAMES.get(parts[0], parts[0])}}}\left(%s\right)"
        text, binding = _AROUND.get(parts[0], call) % ", ".join(map(_typed, parts[1:])), _ATOM
    elif kind == "power":
        text, binding = f"{{{_typed(parts[0], _ATOM)}}}^{{{_typed(parts[1])}}}", _POWER
    elif kind in ("negative", "positive"):
        text, binding = parts[0] + _typed(parts[1], _PRODUCT), _SUM
    else:
        binding = _PRODUCT if kind == "product" else _SUM
        text = _typed(parts[0], _SUM if parts[1] == "/" or parts[0].data == "negative" else binding)
        for sign, part in zip(parts[1::2], parts[2::2], strict=True):
            if sign == "/":
                text = rf"\frac{{{text}}}{{{_typed(part)}}}"
            else:
                between = r"\cdot" if sign == "*" else tex.SIGNS.get(sign, sign)
                text += f" {between} {_typed(part, _SUM if kind == 'start' else binding + 1)}"
    return rf"\left({text}\right)" if binding < least else text


def _piece(source: str) -> str:
    return rf"\piece{{\displaystyle {latex.in_ascii(source)}}}"


def _statement(problem: Inequality) -> Iterator[str]:
    names, ranges = [each.name for each in problem.ranges], []
    for each in problem.ranges:
        lo, hi = (
            _typed(syntax.parse(end, names, stored=True)) if isinstance(end, str) else tex.tex(end)
            for end in each.ends
        )
        brackets = r"\left" + str(each)[0], r"\right" + str(each)[-1]
        x = problem.region.variable(each.name)
        ranges.append(
            "whole " * (x in problem.region.whole)
            + _piece(rf"{tex.tex(x)}\in{brackets[0]}{lo},\ {hi}{brackets[1]}")
        )
    assumed = [
        _piece(_typed(syntax.parse(text, names, stored=True))) for text in problem.assumptions
    ]
    given = " with " * bool(assumed) + " and ".join(assumed)
    yield f"For all {', '.join(ranges)}{given}," if ranges else "The statement is"
    yield rf"\begin{{center}}{_piece(_typed(problem.statement))}.\end{{center}}"
    used = {
        node.children[0]
        for tree in (problem.statement, *problem.conditions)
        for node in tree.find_data("call")
    }
    if definitions := [_piece(text) for name, text in _DEFINITIONS.items() if name in used]:
        yield f"Here {' and '.join(definitions)}."


def _proof(argument: Argument) -> Iterator[str]:
    yield r"\subsection*{Proof}"
    for n, proof in enumerate(argument.goals, start=1):
        yield from [rf"\textbf{{Link {n} of the chain.}}"] * (len(argument.goals) > 1)
        yield latex.block(reasoning(proof, {}, "the difference of the two sides"))
    guards = [guard for guard, _ in argument.problem.guards]
    if needed := [[Formula(Relation(guard.expression, guard.op, 0))] for guard in guards]:
        further = [proof for proof in argument.guards if not is_routine(proof)]
        ending = (
            ". All but the following are routine." if further else ", which is routine to check."
        )
        yield latex.block(Paragraph(["The terms are defined if ", *joined(needed), ending]))
        yield from (latex.block(reasoning(proof, {}, "one quantity")) for proof in further)


def _counterexample(problem: Inequality, witness: Mapping[str, str]) -> Iterator[str]:
    point = {problem.region.variable(x): sp.Rational(value) for x, value in witness.items()}
    values = joined([[Formula(Relation(x, "=", value))] for x, value in point.items()])
    yield r"\subsection*{Counterexample}"
    if point:
        yield latex.block(Paragraph(["The ranges and conditions hold at ", *values, "."]))
    sides = [
        Builder(problem.region).build(side).xreplace(point)
        for side in problem.statement.children[::2]
    ]
    signs = map(str, problem.statement.children[1::2])
    for left, sign, right in zip(sides, signs, sides[1:], strict=False):
        gap = left - right
        size = ["0"] if gap == 0 else [Math(gap), f" ≈ {_decimal(gap)}"]
        wanted = f"The statement says that it is {_WANTED[sign]}."
        yield latex.block(
            Paragraph(["The left side less the right side is ", *size, f". {wanted}"])
        )


_WANTED = {"<": "negative", "<=": "at most 0", ">=": "at least 0", ">": "positive"}


def _decimal(constant: sp.Expr) -> str:
    with precision(16_384):
        lo, hi = enclose(constant, {})
        return "0" if lo <= 0 <= hi else str(lo.str(6, radius=False))


def document_of(evidence: Evidence) -> str:
    problem, argument, witness = evidence
    heading = "A false statement" if argument is None else "Proposition"
    body = _counterexample(problem, witness or {}) if argument is None else _proof(argument)
    return latex.document([rf"\section*{{{heading}}}", *_statement(problem), *body])


def findings(answer: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    with evidence_in(answer) as evidence:
        yield {"text": document_of(evidence)}
