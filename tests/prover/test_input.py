"""Text that is malformed, undefined or oversized gets one message that names the cause."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks import prove
from theory.errors import InputError

BOX = {"x": (-1, 2)}


@pytest.mark.parametrize(
    ("statement", "place"),
    [
        ("x/x >= 1", "at x = 0"),
        ("0*log(x^2) >= 0", "at x = 0"),
        ("log(abs(x)) <= 9", "at x = 0"),
        ("sqrt(x)^2 >= x", "at x = -1"),
        ("exp(log(x+1)) >= 0", "at x = -1"),
        ("1/(x-1/3) >= -1e9", "at x = 1/3"),
        ("1/(x-1/3)^2 >= 0", "at x = 1/3"),
        ("(x-1)^-2 >= 0", "at x = 1"),
        ("1/(x^2-2) <= 1e9", "near x = 1.41421356"),
        ("kl(1/2, x^2/8) >= 0", "at x = 0"),
        ("abs(x)^x >= 0", "at x = 0"),
        ("x + 1/0 >= 0", "everywhere"),
        ("x/(log(6) - log(2) - log(3)) >= 0", "everywhere"),
        ("(-8)^(1/3) <= 0", "everywhere"),
    ],
)
def test_an_undefined_statement_is_an_error_with_the_point(statement, place):
    with pytest.raises(InputError, match=f"undefined {place}"):
        prove(statement, BOX)


@pytest.mark.parametrize("statement", ["x/x >= 1", "log(x) <= 0", "sqrt(1/x) >= 0"])
def test_a_range_of_one_point_can_be_undefined(statement):
    with pytest.raises(InputError, match="undefined at x = 0"):
        prove(statement, {"x": (0, 0)})


def test_a_guard_that_cannot_be_decided_is_never_proved():
    assert prove("1/(x^2-2)^2 >= 0", BOX, cells=200)["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("9^9^9 >= x", "exponent"),
        ("((9^999)^999)^999 >= x", "too large"),
        ("((x+1)^999)^999 >= x", "exponent"),
        ("exp(exp(exp(exp(9)))) >= x", "too large"),
        ("exp(1e99*log(9)) >= x", "too large"),
        ("9^(x+1e99) >= x", "too large"),
        ("exp(-exp(exp(99))) >= x", "too large"),
        ("1e999999 >= x", "exponent"),
        ("1e-999999 >= x", "exponent"),
        ("1e99999999999999999999 >= x", "number"),
        ("18^0.123456789 >= x", "too many decimals"),
        ("exp(0.123456789*log(18)) >= x", "too many decimals"),
        ("-" * 1900 + "x >= 0", "nested"),
        ("x^" * 900 + "x >= 0", "nested"),
        ("(" * 900 + "x" + ")" * 900 + " >= 0", "nested"),
        ("cosh(" * 30 + "x" + ")" * 30 + " >= 0", "unfolds"),
        ("x+" * 10**6 + "x >= 0", "characters"),
        ("", "ends too soon"),
        ("x = 1", "cannot read"),
        ("Log(x) >= 0", "did you mean log"),
        ("sum(t, x) >= 0", r"write a sum as sum\(BODY, t, 1, T\)"),
        ("|" * 1000 + "x >= 0", "bars"),
        ("kl(x) >= 0", "takes 2"),
        ("y >= 0", "y has no range"),
        ("__import__('os').getcwd() >= 0", "no function __import__"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_text_is_refused_with_its_cause(statement, cause):
    with pytest.raises(InputError, match=cause):
        prove(statement, BOX)


@pytest.mark.parametrize(
    "domain",
    [
        {"x": (1, 0)},
        {"x": "(1,1]"},
        {"x": "(0,1"},
        {"x": "(0, 1 <= 2)"},
        {"x": (float("nan"), 1)},
        {"x": "01"},
        {"x": 1},
        {"x": (0, 1, 2)},
        {"x": (0, 1), "pi": (0, 1)},
        dict.fromkeys("xyzwabc", (0, 1)),
    ],
    ids=str,
)
def test_a_bad_range_is_refused(domain):
    with pytest.raises(InputError):
        prove("x >= 0", domain)


@pytest.mark.parametrize(
    ("statement", "domain", "verdict"),
    [
        ("exp(x) >= 1 + x", {"x": (0, 0)}, "proved"),
        ("exp(x) > 1 + x", {"x": (0, 0)}, "refuted"),
        ("sqrt(x) >= x", {"x": (0, 0)}, "proved"),
        ("3*x >= 0.3", {"x": (0.1, 0.1)}, "proved"),
        ("log(x) >= log(2) + log(3)", {"x": (6, 6)}, "proved"),
        ("sqrt(x) >= sqrt(2)", {"x": (2, 2)}, "proved"),
        ("exp(x*y) >= 1 + x/10", {"x": (-1, 1), "y": (0.1, 0.1)}, "proved"),
        ("1 > 2", {"x": (0, 1)}, "refuted"),
        ("x/x >= 1", {"x": "(0,1]"}, "proved"),
        ("x > 0", {"x": "(0,1]"}, "proved"),
        ("x > 0", {"x": "[0,1]"}, "refuted"),
        ("x <= 1e300", {"x": (0, float("inf"))}, "refuted"),
        ("0 <= x <= 1", {"x": (0, 2)}, "refuted"),
        ("log(x) <= 1", {"x": "(0,e]"}, "proved"),
        ("x^2 >= 9.8", {"x": "[pi,pi]"}, "proved"),
        ("x*y <= 1", {"x": "(0,inf)", "y": "[0,1/x]"}, "proved"),
        ("e <= 1", {"e": (0, 1)}, "proved"),
        ("-2^2 < 0", {}, "proved"),
        ("2^3^2 >= 512", {}, "proved"),
        ("−x·x ≤ 0", BOX, "proved"),
    ],
    ids=str,
)
def test_degenerate_ranges_and_precedence(statement, domain, verdict):
    assert prove(statement, domain)["verdict"] == verdict


ATOMS = ["x", "0", "1", "-1", "9", "0.5", "pi", "1e-300", "1e300", "999"]
FORMS = [
    *(f"({{}}{op}{{}})" for op in "+-*/^"),
    *(f"{name}({{}})" for name in ("exp", "log", "sqrt", "abs", "tanh", "softplus", "sinh")),
    *(f"{name}({{}},{{}})" for name in ("min", "kl")),
]
terms = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=8,
)
soup = st.lists(st.sampled_from([*ATOMS, *"+-*/^(),.<>=e ", "exp", "**", *"|≤[]"])).map("".join)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    st.text() | soup | st.builds("{} <= {}".format, terms | soup, terms),
    st.sampled_from([BOX, {"x": "(0,inf)"}]),
)
def test_any_text_gets_a_verdict_or_a_message(statement, domain):
    with contextlib.suppress(InputError):
        answer = prove(statement, domain, cells=10, seconds=0.2)
        assert answer["verdict"] in ("proved", "refuted", "unknown")
