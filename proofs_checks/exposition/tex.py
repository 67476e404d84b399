"""The checked expressions as TeX, cut into pieces that wrap like words on a narrow page."""

import re
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter

from proofs_checks.exposition.arrangement import is_sum, name_of, rank_in_a_sum, under_one_root
from proofs_checks.exposition.blocks import Formula, Math
from proofs_checks.kernel.piecewise import Cased, Indicator, xlogx
from proofs_checks.kernel.sums import PartialSum
from proofs_checks.kernel.terms import Abbreviation, Aggregate, Axis, Family, Name, table

SIGNS = {"<": "<", "<=": r"\le", "=": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
SUBSCRIPT = re.compile(r"(?<=\b[A-Za-z])_(?:\{([^}]+)\}|([a-z]+|[α-ω]₀?))")  # as in d_eluder
LONG_GROUP = 90  # characters of TeX, past which a bracket may be broken across lines
_TOKEN = re.compile(r"\\(?:left|right)(?:\\[{}]|[()\[\]|]|\\[a-z]+)|\\[a-zA-Z]+|\\.|.")


class _Printer(LatexPrinter):
    def _print(self, node: Any, **options: Any) -> str:
        shown = self._own(node)
        if shown is None:
            return super()._print(node, **options)
        if "exp" not in options:
            return shown
        if is_sum(node) or "^" in shown or "'" in shown:
            shown = rf"\left({shown}\right)" if is_sum(node) else f"{{{shown}}}"
        return f"{shown}^{{{options['exp']}}}"

    def _own(self, node: Any) -> str | None:
        if isinstance(node, Name | Abbreviation):
            return name_of(node)
        if isinstance(node, Family):
            # Outcomes stay implicit, as they do for random variables on paper.
            indices = [a for a in node.args if not (isinstance(a, Axis) and a.size is None)]
            name = f"{{{name_of(node)}}}" if "_" in name_of(node) and indices else name_of(node)
            return name + (f"_{{{','.join(map(self._print, indices))}}}" if indices else "")
        if isinstance(node, Cased):
            return node.tex % tuple(map(self._print, node.args))
        if isinstance(node, xlogx):
            product = sp.Mul(*node.args, sp.log(*node.args), evaluate=False)
            return rf"\left({self._print(product)}\right)"
        if isinstance(node, PartialSum):
            limits = rf"_{{{self._print(node.index)}={node.first}}}^{{{self._print(node.last)}}}"
            return rf"\left(\sum{limits} {self._print(node.term(node.index))}\right)"
        if isinstance(node, table):
            values = r",\ ".join(map(self._print, node.args[1:]))
            return rf"\left({values}\right)_{{{self._print(node.args[0])}}}"
        return self._aggregate(node.body, node.axis) if isinstance(node, Aggregate) else None

    def _aggregate(self, body: sp.Expr, axis: Axis) -> str:
        if axis.size is not None:
            term = rf"\left({self._print(body)}\right)" if body.is_Add else self._print(body)
            return rf"\sum_{{{name_of(axis)}=1}}^{{{name_of(axis.size)}}} {term}"
        mark = "" if axis.name == "omega" else f"_{{{name_of(axis)}}}"
        if isinstance(body, Indicator):
            return rf"\Pr{mark}\left({body.event % tuple(map(self._print, body.args))}\right)"
        return rf"\mathbb{{E}}{mark}\left[{self._print(body)}\right]"

    def _as_ordered_terms(self, expr: sp.Expr, order: Any = None) -> list[sp.Expr]:
        return sorted(super()._as_ordered_terms(expr, order), key=rank_in_a_sum)

    def _print_Mul(self, expr: sp.Expr) -> str:
        """Coefficients stand in front of sums and expectations."""
        last = sorted((f for f in expr.args if isinstance(f, Aggregate)), key=is_sum)
        if not last:
            return super()._print_Mul(under_one_root(expr))
        rest = sp.Mul(*(factor for factor in expr.args if factor not in last))
        shown = [
            rf"\left({self._print(f)}\right)" if f.is_Add or is_sum(f) else self._print(f)
            for f in (rest, *last[:-1])
        ]
        return " ".join([{1: "", -1: "-"}.get(rest, shown[0]), *shown[1:], self._print(last[-1])])

    def _print_ExpBase(self, expr: sp.Expr, exp: str | None = None) -> str:
        power = self._print(expr.args[0])
        if len(power) < 24 and r"\frac" not in power:
            return super()._print_ExpBase(expr, exp)
        return self._do_exponent(rf"\exp\left({power}\right)", exp)

    def _print_log(self, expr: sp.Expr, exp: str | None = None) -> str:
        argument, name = expr.args[0], r"\ln" if exp is None else rf"\ln^{{{exp}}}"
        bare = argument.is_Integer or isinstance(argument, Name | Family | Abbreviation)
        return (
            rf"{name}({self._print(argument)})"
            if bare
            else rf"{name}\left({self._print(argument)}\right)"
        )


def tex(expression: Any) -> str:
    if isinstance(expression, tuple):
        return rf"\left({r',  '.join(map(tex, expression))}\right)"
    return _Printer().doprint(sp.sympify(expression, strict=True))


def pieces(source: str) -> list[str]:
    """Cut before each + and − that stands outside braces and short brackets."""
    tokens, opened = _TOKEN.findall(source), []
    for position, token in enumerate(tokens):
        if token.startswith(r"\left"):
            opened.append(position)
        elif token.startswith(r"\right"):
            first = opened.pop()
            inside = "".join(tokens[first:position])
            if len(inside) > LONG_GROUP:
                size = r"\Big" if r"\frac" in inside or r"\sum" in inside else r"\big"
                tokens[first] = tokens[first].replace(r"\left", size + "l")
                tokens[position] = token.replace(r"\right", size + "r")
    cuts, depth = [""], 0
    for token in tokens:
        after_opening = re.search(r"\\[Bb]igl\S+\s*$|^\s*$|[_^]$", cuts[-1])
        if depth == 0 and token in ("+", "-", ">", r"\ge") and not after_opening:
            cuts.append("{}")
        cuts[-1] += token
        depth += (token == "{" or token.startswith(r"\left")) - (
            token == "}" or token.startswith(r"\right")
        )
    return cuts


def pieces_of(part: Math | Formula) -> list[str]:
    if isinstance(part, Math):
        return pieces(tex(part.expression))
    first, *rest = pieces(tex(part.relation.rhs))
    left = [] if part.continued else pieces(tex(part.relation.lhs))
    whole = [*left, f"{{}}{SIGNS[part.relation.op]} {first}", *rest]
    return [rf"\displaystyle {piece}" for piece in whole]
