"""The prover beside cvc5, on the lists of tests/prover. Times are by the clock, on an idle machine.

    python tests/benchmarks/prover_speed.py [--seconds 10] [LIST ...]

cvc5 has exp, and gets each logarithm and root as a new variable with its defining equation. It is
spared the proof that the statement is defined.
"""

import argparse
import itertools
import multiprocessing
import signal
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import cvc5
import sympy as sp

from proofs_checks import prove
from proofs_checks.kernel.piecewise import Cased, xlogx
from proofs_checks.prover.problems import read_problem
from proofs_checks.prover.questions import Question

sys.path.append(str(Path(__file__).parents[1] / "prover"))
from lists import read_list

LISTS = ("samples", "appendices", "appendices-held-out", "textbook")


def smt_script(problem):
    lines, names = [], {sp.pi: "real.pi", sp.E: "(exp 1.0)"}
    numbers = itertools.count()

    def fresh(sort="Real"):
        lines.append(f"(declare-const {(name := f'v{next(numbers)}')} {sort})")
        return name if sort == "Real" else f"(to_real {name})"

    def translate(node):
        if node.is_Rational:
            return f"(/ ({'-' if node.p < 0 else '+ 0.0'} {abs(node.p)}.0) {node.q}.0)"
        if isinstance(node, Cased):
            return "(ite (> {} 0.0) {} {})".format(*map(term, node.cases()))
        x, *_ = parts = list(map(term, node.args))
        if node.func in (sp.Add, sp.Mul, sp.exp):
            return f"({'+' if node.is_Add else '*' if node.is_Mul else 'exp'} {' '.join(parts)})"
        if node.func is xlogx:
            return f"(* {x} {term(sp.log(node.args[0], evaluate=False))})"
        if node.func is sp.log:
            lines.append(f"(assert (=> (> {x} 0.0) (= (exp {(y := fresh())}) {x})))")
            return y
        if not node.exp.is_Rational or node.exp.q > 100:
            power = sp.exp(node.exp * sp.log(node.base), evaluate=False)
            return f"(ite (> {x} 0.0) {term(power)} 0.0)"
        if node.exp.q > 1:
            y = fresh()
            lines.append(f"(assert (and (>= {y} 0.0) (= (* {f'{y} ' * node.exp.q}) {x})))")
            x = y
        power = f"(* 1.0 {f'{x} ' * abs(node.exp.p)})"
        return power if node.exp > 0 else f"(/ 1.0 {power})"

    def term(node):
        if node not in names:
            names[node] = translate(node)
        return names[node]

    def holds(g, strict):
        return f"({'>' if strict else '>='} {term(g)} 0.0)"

    region = problem.region
    names |= {x: fresh("Int" if x in region.whole else "Real") for x in region.box}
    given = [*region.given, *(bound for x in region.box for bound in region.bounds(x))]
    facts = [holds(*condition) for condition in given]
    facts.append(f"(not (and true {' '.join(holds(g.f, g.strict) for g in problem.goals)}))")
    script = "\n".join([*lines, *(f"(assert {fact})" for fact in facts)])
    # Only under the narrower logic does cvc5 use its complete method for polynomials.
    is_polynomial = not any(word in script for word in ("exp", "real.pi", "Int"))
    return f"(set-logic {'QF_NRA' if is_polynomial else 'ALL'})\n{script}"


def ask_cvc5(entry, seconds):
    """In a child that a timer of processor time ends, since cvc5's own limit is by the clock."""
    child = multiprocessing.get_context("fork").Process(target=_solve, args=(entry, seconds))
    child.start()
    child.join()
    assert child.exitcode != 1, entry
    return {10: "refuted", 20: "proved"}.get(child.exitcode, "unknown")


def _solve(entry, seconds):
    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    script = smt_script(read_problem(Question(*entry.problem())))
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "problem")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    signal.setitimer(signal.ITIMER_PROF, seconds)
    result = solver.checkSat()
    sys.exit(20 if result.isUnsat() else 10 if result.isSat() else 0)


METHODS = {
    "ours": lambda entry, seconds: entry.answer(seconds=seconds)["verdict"],
    "cvc5": ask_cvc5,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="*", default=LISTS)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    given = parser.parse_args()
    for name, method in itertools.product(given.lists, given.methods):
        verdicts, times = Counter(), []
        prove("1 > 0", {})  # So that starting the prover's process is not timed.
        for entry in read_list(name):
            started = time.perf_counter()
            verdict = METHODS[method](entry, given.seconds)
            verdict = verdict if verdict in (entry.verdict, "unknown") else "wrong"
            verdicts[verdict] += 1
            if verdict == entry.verdict:
                times.append(time.perf_counter() - started)
            elif method == "ours" or verdict == "wrong":
                print(f"  {verdict}:", *entry.problem(), flush=True)
        spread = times and f"median {statistics.median(times):.2f} s, most {max(times):.2f} s"
        print(f"{name}, {method}: {dict(verdicts)}; {spread}", flush=True)


if __name__ == "__main__":
    main()
