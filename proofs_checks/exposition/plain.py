"""Formulas in plain Unicode, as people write them: Δ ≥ √T, Σₜ₌₁ᵀ ηₜ."""

import functools
import re
from typing import Any

import sympy as sp
from pylatexenc.latex2text import LatexNodes2Text

from proofs_checks.exposition.arrangement import is_sum, name_of, rank_in_a_sum, under_one_root
from proofs_checks.kernel.piecewise import Cased, Indicator, xlogx
from proofs_checks.kernel.statements import Relation
from proofs_checks.kernel.terms import Abbreviation, Aggregate, Axis, Family, Name, table
from theory.functions import NamedFunction

SIGNS = {"<": "<", "<=": "≤", "=": "=", "!=": "≠", ">=": "≥", ">": ">"}
SCRIPTS = {
    "_": dict(zip("0123456789+−=aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)),
    "^": dict(zip("0123456789+−dkmntwxHKLNT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵈᵏᵐⁿᵗʷˣᴴᴷᴸᴺᵀ", strict=True)),
}
_RESPELLED = {"'": "′", r"\|": "‖", r"\liminf": "liminf~", r"\ln ": "ln~", r"\overline": r"\bar"}
_SCRIPT = re.compile(r"([_^])(\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+|.)")


def script(mark: str, text: str) -> str:
    """Lowered or raised, where Unicode has the letters."""
    text = text.replace(" ", "").replace("-", "−")
    if text == "*" or (len(text) <= 3 and set(text) <= set(SCRIPTS[mark])):
        return "".join(SCRIPTS[mark].get(letter, letter) for letter in text)
    return mark + (text if text.isalnum() else f"({text})")


@functools.cache
def from_tex(source: str) -> str:
    def text(part: str) -> str:
        converted = str(LatexNodes2Text().latex_to_text(part))
        return converted.strip().replace("\N{COMBINING OVERLINE}", "\N{COMBINING MACRON}")

    for command, letters in _RESPELLED.items():
        source = source.replace(command, letters)
    return text(_SCRIPT.sub(lambda found: f"{{{script(found[1], text(found[2]))}}}", source))


def _is_closed(node: sp.Expr) -> bool:
    """Whether it reads as one thing, with no brackets."""
    if node.is_Number:
        return bool(node.is_Integer and node >= 0)
    return not (node.is_Add or node.is_Mul or node.is_Pow or is_sum(node))


def _closed(node: sp.Expr) -> str:
    return plain(node) if _is_closed(node) else f"({plain(node)})"


def _sum(node: sp.Expr) -> str:
    first, *rest = map(plain, sorted(node.as_ordered_terms(), key=rank_in_a_sum))
    return first + "".join(f" − {t[1:]}" if t.startswith("−") else f" + {t}" for t in rest)


def _factors(factors: list[sp.Expr]) -> str:
    ordered = sorted(factors, key=lambda f: (not f.is_Number, is_sum(f), isinstance(f, Aggregate)))
    text = ""
    for before, factor in zip([None, *ordered], ordered, strict=False):
        bare = not (factor.is_Add or is_sum(factor)) or (is_sum(factor) and factor is ordered[-1])
        shown = plain(factor) if bare else f"({plain(factor)})"
        adjoins = before is None or (before.is_Integer and not factor.is_Function)
        text += shown if adjoins and not (text and shown[0].isdigit()) else f"·{shown}"
    return text or "1"


def _product(node: sp.Expr) -> str:
    coefficient, rest = under_one_root(node).as_coeff_Mul()
    above, below = [sp.Integer(abs(coefficient.p))], [sp.Integer(coefficient.q)]
    for factor in rest.as_ordered_factors():
        inverse = factor.is_Pow and factor.exp.is_Rational and factor.exp < 0
        (below if inverse else above).append(factor.base**-factor.exp if inverse else factor)
    above, below = ([factor for factor in part if factor != 1] for part in (above, below))
    text = "−" * bool(coefficient < 0) + _factors(above)
    if not below:
        return text
    single = len(below) == 1 and not is_sum(below[0])
    return f"{text}/{_factors(below) if single else f'({_factors(below)})'}"


def _power(node: sp.Expr) -> str:
    if node.exp.is_Rational and node.exp < 0:
        return _product(node)
    if node.exp == sp.S.Half:
        return f"√{_closed(node.base)}" if not node.base.is_Function else f"√({plain(node.base)})"
    return _closed(node.base) + script("^", plain(node.exp))


def _aggregate(body: sp.Expr, axis: Axis) -> str:
    if axis.size is not None:
        limits = script("_", f"{plain(axis)}=1") + script("^", plain(axis.size))
        return f"Σ{limits} " + (f"({plain(body)})" if body.is_Add else plain(body))
    mark = "" if axis.name == "omega" else f"_{plain(axis)}"
    if isinstance(body, Indicator):
        return f"Pr{mark}({plain(body)[2:-1]})"
    return f"E{mark}[{plain(body)}]"


def plain(node: Any) -> str:
    if isinstance(node, tuple):
        return f"({', '.join(map(plain, node))})"
    node = sp.sympify(node, strict=True)
    if isinstance(node, Name | Abbreviation):
        return from_tex(name_of(node))
    if isinstance(node, Family):
        indices = [plain(a) for a in node.args if not (isinstance(a, Axis) and a.size is None)]
        lowered = [script("_", index) for index in indices]
        fits = not any("_" in index for index in lowered)
        return from_tex(name_of(node)) + ("".join(lowered) if fits else f"({', '.join(indices)})")
    if isinstance(node, Aggregate):
        return _aggregate(node.body, node.axis)
    if isinstance(node, sp.UnevaluatedExpr):
        return plain(node.args[0]) if _is_closed(node.args[0]) else f"({plain(node.args[0])})"
    if node.is_Rational:
        return str(node).replace("-", "−")
    if node.is_Add or node.is_Mul or node.is_Pow:
        return (_sum if node.is_Add else _product if node.is_Mul else _power)(node)
    return _call(node, [plain(argument) for argument in node.args])


def _call(node: sp.Expr, arguments: list[str]) -> str:
    if isinstance(node, Cased):
        return node.text.replace(">=", "≥") % tuple(arguments)
    if isinstance(node, NamedFunction):
        return f"{from_tex(node.tex)}({' ‖ '.join(arguments)})"
    if isinstance(node, table):
        return f"({', '.join(arguments[1:])}) over {arguments[0]}"
    if isinstance(node, xlogx):
        return f"({_closed(node.args[0])}·ln({arguments[0]}))"
    if not arguments:
        return {sp.pi: "π", sp.E: "e", sp.oo: "∞", -sp.oo: "−∞"}.get(node, str(node))
    name = type(node).__name__
    around = {"log": "ln(%s)", "ceiling": "⌈%s⌉", "floor": "⌊%s⌋", "Abs": "|%s|"}
    return around.get(name, f"{name}(%s)") % ", ".join(arguments)


def plain_relation(relation: Relation, continued: bool = False) -> str:
    right = f"{SIGNS[relation.op]} {plain(relation.rhs)}"
    return right if continued else f"{plain(relation.lhs)} {right}"
