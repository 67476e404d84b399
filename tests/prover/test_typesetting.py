"""Generated formulas, typeset as people do. Each is read as it was meant, or refused."""

import math
import random
from collections import Counter

import pytest
import sympy as sp

from proofs_checks.kernel.intervals import enclose
from proofs_checks.prover.problems import read_problem
from proofs_checks.prover.questions import Question
from theory.errors import InputError

POINT = {"x": 0.37, "y": 1.61, "pi": math.pi}
VALUES = {
    "+": lambda a, b: a + b, "-": lambda a, b: a - b, "*": lambda a, b: a * b,
    "/": lambda a, b: a / b, "^": math.pow, "exp": math.exp, "log": math.log, "sqrt": math.sqrt,
    "abs": abs, "neg": lambda a: -a,
}  # fmt: skip


def formula(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(["x", "x", "y", "2", "3", "pi"])
    op = rng.choice([*"+-***/^^", "exp", "exp", "log", "log", "sqrt", "abs", "neg"])
    return op, *(formula(rng, depth - 1) for _ in range(1 + (len(op) == 1)))


def value(tree):
    if isinstance(tree, str):
        return POINT.get(tree) or int(tree)
    if tree[0] == "^" and value(tree[1]) <= 0 and tree[2] not in ("2", "3"):
        raise ValueError("the prover calls this power undefined")
    return VALUES[tree[0]](*map(value, tree[1:]))


class Typist:
    """Leaves out a bracket or a sign wherever a reader would still know what is meant."""

    def __init__(self, rng, latex):
        self.rng, self.latex = rng, latex

    def bracketed(self, tree):
        return self.rng.choice([r"\left(%s\right)", "(%s)"][not self.latex :]) % self.text(tree)

    def closed(self, tree, *loose):
        return (
            self.bracketed(tree)
            if not isinstance(tree, str) and tree[0] in loose
            else self.text(tree)
        )

    def careless(self, tree, gap):
        """An exponent or argument that is one product, run together with no brackets."""
        if tree[0] == "neg" and not isinstance(tree[1], str) and tree[1][0] == "*":
            return "-" + self.careless(tree[1], gap)
        if tree[0] == "*" and tree[1] in ("2", "3", "pi") and tree[2][0] not in ("neg", *"23"):
            # A function's name comes with a space, at which an exponent would end.
            return self.text(tree[1]) + gap + self.closed(tree[2], *"+-").lstrip()
        return self.text(tree) if isinstance(tree, str) else None

    def exponent(self, tree, base):
        if self.latex:
            return f"{{{self.text(tree)}}}"
        # On a base that the exponent repeats, as in x^2|x|, nobody would leave the brackets out.
        loose = self.rng.random() < 0.6 and (isinstance(tree, str) or base == "e")
        return (loose and self.careless(tree, "")) or self.bracketed(tree)

    def text(self, tree):
        pick, latex = self.rng.choice, self.latex
        if isinstance(tree, str):
            return (r"\pi " if latex else "π") if tree == "pi" else tree
        op, a, b = tree[0], tree[1], tree[-1]
        if op in "+-":
            return f"{self.text(a)} {op} {self.closed(b, 'neg', *'+-')}"
        if op == "neg":
            return "-" + self.closed(a, "neg", *"+-")
        if op == "*":
            left, right = self.closed(a, "neg", *"+-/"[: 3 - latex]), self.closed(b, "neg", *"+-")
            signs = [r" \cdot ", r" \times "] if latex else ["*", "·"]
            spaces = ["", " ", r"\,"][: 2 + latex] * 2
            return left + pick(signs if right[0].isdigit() else signs + spaces) + right
        if op == "/" and latex:
            return rf"\frac{{{self.text(a)}}}{{{self.text(b)}}}"
        if op == "/":
            return f"{self.closed(a, *'+-')}/{self.closed(b, 'neg', *'+-*/')}"
        if op == "^":
            base = self.closed(a, *VALUES.keys() - {"abs"})
            return base + (
                "²" if b == "2" and not latex and pick([0, 1]) else f"^{self.exponent(b, base)}"
            )
        if op == "abs":
            return pick(
                [r"\left|%s\right|", r"\lvert %s\rvert ", "|%s|"] if latex else ["|%s|", " abs(%s)"]
            ) % self.text(a)
        if op == "exp" and pick([0, 1, 1]):
            return f"{' ' * (not latex)}e^{self.exponent(a, 'e')}"
        if op == "sqrt" and latex:
            return rf"\sqrt{{{self.text(a)}}}"
        name = "\\" + op if latex else "√" if op == "sqrt" else " " + op
        bare = self.careless(a, pick(["", " "])) if a[0] != "neg" else None
        if latex and a[0] == "*" and a[1][0] == "/" and a[2][0] != "neg" and a[2] not in ("2", "3"):
            bare = self.text(a[1]) + self.closed(a[2], *"+-")
        return f"{name} {bare}" if bare and pick([0, 1, 1]) else name + self.bracketed(a)


def reading(text, latex):
    question = Question(text, {"x": ("0.37", "0.37"), "y": ("1.61", "1.61")}, latex=latex)
    (goal,) = read_problem(question).goals
    return float(enclose(sp.S(goal.f), {})[0])


@pytest.mark.parametrize("latex", [False, True])
def test_a_formula_is_read_as_it_was_meant_or_refused(latex):
    rng, outcomes = random.Random(22), Counter()
    for _ in range(900):
        tree = formula(rng, 3)
        try:
            meant = value(tree)
        except (ArithmeticError, ValueError):
            continue
        number = rng.choice(
            [r" \qquad (3)", r"\quad(2.1)", r" \tag{4}"] if latex else ["   (3)", " (12)"]
        )
        text = "0 <= " + Typist(rng, latex).text(tree) + number * (rng.random() < 0.1)
        try:
            assert reading(text, latex) == pytest.approx(meant, rel=1e-9, abs=1e-9), text
            outcomes["read"] += 1
        except InputError:
            outcomes["refused"] += 1
    assert outcomes["read"] > 2 * outcomes["refused"] > 50


FACTORS = ["y", "|y|", "√y", "(1+y)", "(y/3)", "π", "cosh(y)"]
LATEX_FACTORS = ["y", "|y|", r"\sqrt{y}", "(1+y)", r"\frac{y}{3}", r"\pi", r"\cosh y"]


@pytest.mark.parametrize(
    "start", ["e^-2", "e^-2 ", "e^2", "2^3", "x^2", "e^x²", "log 2", "ln^2 x ", "exp|x|", "e^|x|"]
)
@pytest.mark.parametrize("factor", FACTORS)
def test_one_rule_refuses_every_factor_after_what_is_open(start, factor):
    with pytest.raises(InputError, match="ambiguous"):
        reading(f"0 <= {start}{factor}", False)


@pytest.mark.parametrize(
    "start", [r"\ln 2", r"\log\frac{1}{2}", r"\log{x}", r"\log\sqrt{x}", r"\log|x|"]
)
@pytest.mark.parametrize("factor", LATEX_FACTORS)
def test_the_same_rule_holds_in_latex(start, factor):
    with pytest.raises(InputError, match="ambiguous"):
        reading(rf"0 \le {start} {factor}", True)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("x^2(1-x)", 0.37**2 * 0.63),
        ("x^2|x|", 0.37**3),
        ("x^2 y", 0.37**2 * 1.61),
        ("x²y", 0.37**2 * 1.61),
        ("e^(-2)|x|", math.exp(-2) * 0.37),
        ("ln x ln y", math.log(0.37) * math.log(1.61)),
        ("min(1,100) + max(x,0,1) + 1e-3", 2.001),
        ("⌈y⌉ + ⌊y⌋ + sum(t,t,1,100)", 5053),
        (r"\lceil y \rceil x + 1\,000 \tag{3}", 1000.74),
        (r"\log{(1+x)}y", math.log(1.37) * 1.61),
    ],
)
def test_what_has_one_reading_is_read(text, meant):
    assert reading(f"0 <= {text}", "\\" in text) == pytest.approx(meant)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("min(x, 1,000) <= 1", "thousands"),
        ("min(x,1,000) <= 1", "thousands"),
        ("max(x, 0,5) <= 1", "decimal comma"),
        ("x <= 1,000", "thousands"),
        ("x <= 1 000", "thousands"),
        ("x <= 1.000.000", "thousands"),
        (r"x \le 1{,}000", "thousands"),
        (r"x \le 2\;3", "sign is missing"),
        (r"x \geq 1e-3", "ambiguous in LaTeX"),
        (r"x \geq 2\mathrm{e}{-3}", "ambiguous in LaTeX"),
        ("x >= 1e -3", "ambiguous"),
        ("e^-x^2/2 <= 1", "ambiguous"),
        ("x^1/2 <= 1", "ambiguous"),
        (r"x \leq \frac{1}{2} \qquad (3)", "equation number"),
        (r"x \leq y \quad (3y)", "equation number"),
        (r"(A.2) \quad x \le 1", "equation number"),
        ("x <= y (3)", "equation number"),
        ("(3) x <= y", "equation number"),
        (r"x^2 \le 1 \;\; x \ge 0", "second statement"),
        (r"x^2 \le y \; x \le 2", "second statement"),
        (r"x \le y \quad -1 \le x", "second statement"),
        ("x^2 <= y x >= 0", "second statement"),
        ("x^2 <= 1 x <= 2", "second statement"),
        ("x <= 1, y <= 2", "second statement"),
        ("x <= 1 for x > 0", "second statement"),
        ("x <= 1 (x > 0)", "second statement"),
        (r"2{x + 1} \le 3", "braces"),
        (r"x \le 50% of it", "comment"),
    ],
)
def test_it_is_refused_by_name(text, name):
    with pytest.raises(InputError, match=name):
        reading(text, "\\" in text)
