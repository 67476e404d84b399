"""The Coq file for a proof or a counterexample: definitions, lemmas, and last the theorem."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from typing import Any

import sympy as sp

from proofs_checks.coq.export import analysis, cases, sums
from proofs_checks.coq.export.rules import Place
from proofs_checks.coq.export.scopes import GLANCE, Scope
from proofs_checks.coq.export.scripts import Fact, braced, indented, square
from proofs_checks.coq.export.statements import (
    CoqRelation,
    Series,
    Wording,
    coq_names,
    fraction,
    range_ends,
    unfolded,
)
from proofs_checks.coq.export.terms import Term, number, variable
from proofs_checks.coq.toolchain import Untranslatable
from proofs_checks.prover.certificates import Argument
from proofs_checks.prover.formulas import Builder
from proofs_checks.prover.problems import Inequality

_OPENING = """(* Check this file with `coqc`. To know what it proves,
   read the definitions and the last theorem.

   Coq gives x / 0, and ln or sqrt of a negative number, a value by convention. So the theorem
   also says that each of its terms is defined. *)
From Coq Require Import Reals Lra Psatz.
{interval}Open Scope R_scope."""
_WORD = re.compile(r"[A-Za-z_][\w']*")
_DEFINED, _HOLDS = "(* The terms are defined: *)", "(* The statement: *)"


class _Theorem:
    """Its statement and its proof grow together, a line at a time."""

    def __init__(self, values: Mapping[Term, Term], scope: Scope | None = None) -> None:
        self.values, self.scope = values, scope or Scope()
        self.lines: list[str] = []
        self.sums: dict[Term, tuple[Term, str]] = {}  # written out, with the proof of that

    def assume(self, line: CoqRelation) -> None:
        script, plain = self.scope.script, line.unfolded(self.values)
        name = script.name()
        self.lines.append(f"{line} ->")
        script.do(f"intro {name}; change ({plain}) in {name}.")
        for gap in plain.gaps():
            if line.op == "!=":
                self.scope.add(square(gap, script.have(f"{gap.text} <> 0", f"apart {name}.")))
            else:
                self.scope.add(script.fact(gap, line.is_strict, f"generalize {name}; clear; lra."))

    def proof_of(self, line: CoqRelation, hints: Sequence[Fact] = ()) -> str:
        scope, plain, proofs = self.scope, line.unfolded(self.values), []
        if met := {x: self.sums[x] for x in (plain.left - plain.right).nodes() if x in self.sums}:
            uses = "".join(f"use {proof}; " for _, proof in met.values())
            long = plain.replaced({x: terms for x, (terms, _) in met.items()})
            value = analysis.by_evaluation(scope.script, long.gaps()[0])
            proof = self.proof_of(long, [value] if value else [])
            return scope.script.have(str(plain), f"{uses}exact {proof}.")
        for gap in plain.gaps():
            if line.op == "!=":
                proofs.append(scope.apart_from_zero(gap))
            else:
                fact = scope.attempt(gap, line.is_strict, GLANCE, hints)
                proofs.append(scope.add(fact or cases.by_kinks(scope, gap, line.is_strict)).proof)
        return scope.script.have(str(plain), f"generalize {' '.join(proofs)}; clear; lra.")

    def claim(self, comment: str, lines: Sequence[CoqRelation], hints: Sequence[Fact] = ()) -> None:
        for line in lines:
            self.conjunct(str(line), self.proof_of(line, hints), comment * (line is lines[0]))

    def write_out(self, series: Series, last: int) -> None:
        total = unfolded(series.term, self.values)
        first, end, summand = total.parts
        terms = sums.written_out(summand.parts[0], series.bound, range(series.first, last + 1))
        ends = self.proof_of(CoqRelation(end, "=", number(last)))
        proof = f"exact (sum_is ({last}) {first} {summand} {ends})."
        self.sums[total] = terms, self.scope.script.have(f"{total.text} = {terms.text}", proof)

    def claim_of_each_term(self, series: Series) -> None:
        index, (first, end, _) = series.bound, series.term.parts
        value = variable(f"{index}'")
        each = _Theorem({**self.values, index: value}, self.scope.inner())
        each.scope.wholes[value] = each.scope.script.name()
        each.scope.script.do(f"intros {value} {each.scope.wholes[value]}.")
        each.assume(CoqRelation(first, "<=", index))
        each.assume(CoqRelation(index, "<=", end))
        each.claim("", series.needed[:-1])
        proof = each.scope.script.closed(f"exact {each.proof_of(series.needed[-1])}.")
        text = f"(forall {index} : R, whole {index} -> {' '.join(each.lines)} {series.needed[-1]})"
        self.lines += ["(* Each term of the sum is defined: *)", f"{text} /\\"]
        self.scope.script.do(f"split.\n{braced(proof)}")

    def conjunct(self, text: str, proof: str, comment: str = "") -> None:
        self.lines += [comment] * bool(comment) + [f"{text} /\\"]
        self.scope.script.do(f"split; [exact {proof} |].")

    def written(self, name: str, last: str, proof: str) -> str:
        closing = ")" * self.lines.count("(")
        statement = "\n".join([*self.lines, f"{last}{closing}."]).replace("(\n", "(")
        script = self.scope.script.closed(f"exact {proof}.")
        return f"Theorem {name} :\n{indented(statement)}\nProof.\n{indented(script)}\nQed."


def statement_theorem(argument: Argument) -> str:
    problem, box = argument.problem, argument.problem.region.box
    names = coq_names(problem)
    fixed = {x: lo for x, (lo, hi) in box.items() if lo == hi}
    values = {
        x: number(fixed[x].p, fixed[x].q) if x in fixed else variable(f"{names[x.name]}'")
        for x in box
    }
    theorem = _Theorem({names[x.name]: values[x] for x in box})
    wording = Wording(Builder(problem.region), names)
    scope, free = theorem.scope, [x for x in box if x not in fixed]
    theorem.lines += [f"let {names[x.name]} := {fraction(fixed[x]).text} in" for x in fixed]
    scope.script.do("cbv zeta.")
    if free:
        theorem.lines.append(f"forall {' '.join(str(names[x.name]) for x in free)} : R,")
        scope.script.do(f"intros {' '.join(str(values[x]) for x in free)}.")
    for x in (x for x in free if x in problem.region.whole):
        scope.wholes[values[x]] = scope.script.name()
        theorem.lines.append(f"whole {names[x.name]} ->")
        scope.script.do(f"intro {scope.wholes[values[x]]}.")
    for line in range_ends(problem, names):
        if (line.left.variables | line.right.variables) <= {names[x.name] for x in free}:
            theorem.assume(line)
    for position, tree in enumerate((*problem.conditions, problem.statement)):
        _round_the_ends(problem, scope, values)
        needed, links = wording.comparisons(tree)
        if wording.sums:
            raise Untranslatable("a proof with a sum has no translation, nor has induction")
        for owner, step in zip(problem.owners, argument.guards, strict=True):
            if owner == position:
                scope.add(Place(scope, step, values).proved())
        theorem.claim(_DEFINED, needed)
        if tree is not problem.statement:
            theorem.lines += ["("] * bool(needed)
            for line in links:
                theorem.assume(line)
    hints = [scope.add(Place(scope, step, values).proved()) for step in argument.goals]
    theorem.lines += [_HOLDS] * bool(needed)
    theorem.claim("", links[:-1], hints)
    return theorem.written("statement", str(links[-1]), theorem.proof_of(links[-1], hints))


def _round_the_ends(problem: Inequality, scope: Scope, values: Mapping[sp.Symbol, Term]) -> None:
    for x in (x for x in problem.region.box if values[x] in scope.wholes):
        for side, end in zip((1, -1), problem.region.box[x], strict=True):
            if end.is_Rational:
                gap = values[x] - number(end - 1) if side > 0 else number(end + 1) - values[x]
                with suppress(Untranslatable):
                    cases.at_least_one(scope, gap)


def counterexample_theorem(problem: Inequality, witness: Mapping[str, str]) -> str:
    names, point = coq_names(problem), {x: sp.Rational(value) for x, value in witness.items()}
    theorem = _Theorem({names[x]: number(value.p, value.q) for x, value in point.items()})
    wording, script = Wording(Builder(problem.region), names), theorem.scope.script

    def read(tree: Any) -> tuple[list[CoqRelation], list[CoqRelation]]:
        before, found = len(wording.sums), wording.comparisons(tree)
        for series in wording.sums[before:]:
            theorem.write_out(series, sums.last_index(series, point))
            if series.needed:
                theorem.claim_of_each_term(series)
        return found

    if names:
        theorem.lines.append(f"exists {' '.join(map(str, names.values()))} : R,")
        script.do(f"exists {', '.join(str(theorem.values[x]) for x in names.values())}.")
    for x, name in names.items():
        theorem.conjunct(f"{name} = {fraction(point[x]).text}", "eq_refl")
    for x in (x for x in problem.region.box if x in problem.region.whole):
        theorem.conjunct(f"whole {names[x.name]}", f"(w_number ({point[x.name]}))")
    theorem.claim("(* The ranges and conditions hold: *)", list(range_ends(problem, names)))
    for tree in problem.conditions:
        needed, links = read(tree)
        theorem.claim("", [*needed, *links])
    needed, links = read(problem.statement)
    theorem.claim(_DEFINED, needed)
    for line in links:
        with suppress(Untranslatable):
            fails = theorem.proof_of(line.negated())
            plain = " /\\ ".join(str(x.unfolded(theorem.values)) for x in links)
            proof = script.have(f"~ ({plain})", f"generalize {fails}; clear; lra.")
            theorem.lines.append("(* The statement fails: *)")
            return theorem.written(
                "counterexample", "~ (" + " /\\ ".join(map(str, links)) + ")", proof
            )
    raise Untranslatable("the two sides could not be evaluated at the witness")


def file_of(*theorems: str) -> str:
    """With only those parts of the prelude that the theorems need."""
    theorem = "\n\n".join(theorems)
    blocks = (files(__package__) / "Prelude.v").read_text("utf-8").strip().split("\n\n")
    kept, words = [theorem], set(_WORD.findall(theorem))
    for block in reversed(blocks):
        code = re.sub(r"\(\*.*?\*\)", "", block, flags=re.DOTALL)
        if code.split()[1] in words:
            kept.insert(0, block)
            words.update(_WORD.findall(code))
    interval = "From Interval Require Import Tactic.\n" * ("interval with" in theorem)
    return "\n\n".join([_OPENING.format(interval=interval), *kept]) + "\n"
