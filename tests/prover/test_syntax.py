"""Statements as people type them, and as papers set them."""

import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks.prover.problems import read_problem
from proofs_checks.prover.questions import Question, read_range
from proofs_checks.prover.ranges import read_ends
from theory.errors import InputError


def understood(text, variables="xypq", latex=False):
    problem = read_problem(Question(text, dict.fromkeys(variables, (0.25, 0.5)), latex=latex))
    echo = problem.as_data()["statement"]
    assert read_problem(problem.question()).goals == problem.goals
    return echo


@pytest.mark.parametrize(
    ("typed", "reading"),
    [
        ("2x <= e^x", "2*x <= exp(x)"),
        ("ln x ≤ x(1-y)", "log(x) <= x*(1 - y)"),
        ("||x|-|y|| <= 2|x-y|", "abs(abs(x) - abs(y)) <= 2*abs(x - y)"),
        ("x/(1+x) <= log1p(x) <= x", "x/(1 + x) <= log(1 + x) <= x"),
        ("2log2(x+y) <= -expm1(x)", "2*(log(x + y)/log(2)) <= -(exp(x) - 1)"),
        ("log^2(x) >= log x^2", "log(x)^2 >= log(x^2)"),
        ("1e-3x <= 2e-x", "1e-3*x <= 2*exp(1) - x"),
        ("√x ≥ -x²", "sqrt(x) >= -x^2"),
        ("2^x^2 >= (2^x)^2", "2^(x^2) >= (2^x)^2"),
        ("x - (y - p) >= x/(y/p)", "x - (y - p) >= x/(y/p)"),
    ],
)
def test_plain_text(typed, reading):
    assert understood(typed) == reading


@pytest.mark.parametrize(
    ("typed", "reading"),
    [
        ("x>0", "(0, inf)"),
        ("x <= 0.5", "(-inf, 1/2]"),
        ("x = (−∞, 1]", "(-inf, 1]"),
        ("x=1:oo", "[1, inf)"),
        ("x=0:e-1", "[0, e-1]"),
        ("x=(min(y,0),max(y,1)]", "(min(y,0), max(y,1)]"),
    ],
)
def test_ranges(typed, reading):
    assert str(read_ends(*read_range(typed))) == reading


@pytest.mark.parametrize("name", ["e", "ln", "log2", "E", "I", "lambda", "λ", "inf"])
def test_a_variable_keeps_its_name(name):
    assert understood(f"{name}^2 <= 2*{name}", [name]) == f"{name}^2 <= 2*{name}"


@pytest.mark.parametrize(
    ("source", "reading"),
    [
        (r"\log(1+x) \geq \frac{x}{1+x}", "log(1 + x) >= x/(1 + x)"),
        (r"$\left|\sigma(x)-y\right| \le \tfrac14 |x|$", "abs(sigmoid(x) - y) <= 1/4*abs(x)"),
        (r"\operatorname{KL}(p \| q) \geq 2(p-q)^2.", "kl(p, q) >= 2*(p - q)^2"),
        (r"\sqrt{xy}\leq\sqrt[3]{x}", "sqrt(x*y) <= x^(1/3)"),
        (r"x\log x \ge -1/\mathrm{e}", "x*log(x) >= -1/exp(1)"),
        (r"p\log\frac{p}{q} \le \log_2^2 x", "p*log(p/q) <= (log(x)/log(2))^2"),
        (r"\cosh x\le e^{x^2/2} \le x^2y", "cosh(x) <= exp(x^2/2) <= x^2*y"),
        (r"\log{\left(x \right)}^{2} \ge 0", "log(x)^2 >= 0"),
        (r"0 &\le x \\ &\quad + y \\ &\le 1", "0 <= x + y <= 1"),
        (r"\begin{equation} \max\{x,y\} < 1\,000 \label{a}\end{equation}", "max(x, y) < 1000"),
    ],
)
def test_latex(source, reading):
    assert understood(source, latex=True) == reading


def test_greek_letters_and_subscripts_name_variables():
    source, names = (
        r"\sigma(1-\varepsilon) \ge \lambda\delta_1",
        ["sigma", "ε", "lambda", "delta_1"],
    )
    assert understood(source, names, latex=True) == "sigma*(1 - ε) >= lambda*delta_1"


@pytest.mark.parametrize(
    ("typed", "first", "second"),
    [
        ("1/2x <= 1", "(1/2)*x", "1/(2x)"),
        ("e^2x >= 0", "(e^2)*x", "e^(2*x)"),
        ("log x/2 <= 0", "log(x)/2", "log(x/2)"),
        ("|x|y|p| >= 0", "abs(x)y abs(p)", "abs(x abs(y)p)"),
        ("log^2 x/2 <= 0", "log^2(x)/2", "log^2(x/2)"),
        (r"\log{x}^2 \le 1", "log(x)^2", "log((x)^2)"),
        (r"\log 2x \le 1", "log(2)*x", "log(2*x)"),
        (r"2\frac{1}{2} \ge x", "2*1/2", "2 + 1/2"),
    ],
)
def test_an_ambiguity_is_refused_with_both_readings(typed, first, second):
    with pytest.raises(InputError, match=f"ambiguous.*{re.escape(first)}.*{re.escape(second)}"):
        understood(typed, latex="\\" in typed)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\sum_t x \le 1", "both its limits"),
        (r"\prod_{t=1}^T x \le 1", "no function prod"),
        (r"\input{notes} \le 1", "no function input"),
        (r"\frac{x}{", "cannot read the LaTeX"),
        (r"\log x \le x - 1 \quad x > 0", "second statement"),
        (r"x \le y \\ y \le 1", "second statement"),
        (r"x²³ \le 1", "several digits"),
        (r"\log_3 x \le 1", "base 3"),
        ("{" * 900 + "x" + "}" * 900 + r"\ge 0", "nested"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_latex_is_refused_with_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        understood(source, latex=True)


PIECES = [*"x12{}()[]^_|/-%$. ", *(rf"\{name} " for name in ("frac", "sqrt", "log", "le", "left"))]
PIECES += [r"\mathrm", r"\sigma", r"\|", "\\", r"\begin{a}", r"\verb", r"\text", "--"]


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_latex_gets_a_reading_or_a_message(source):
    with contextlib.suppress(InputError):
        assert understood(rf"0 \le {source}", latex=True).startswith("0 <= ")
