"""Unfolding, substitution, and the linearity of sums and expectations."""

from functools import lru_cache

import sympy as sp

from proofs_checks.kernel.failures import Malformed
from proofs_checks.kernel.no_floats import no_floats
from proofs_checks.kernel.piecewise import exceeds, larger, magnitude, reaches, smaller
from proofs_checks.kernel.statements import Assignment, as_expression
from proofs_checks.kernel.terms import Abbreviation, Aggregate, Axis, Family, Variable, table
from theory import functions

_HEADS = {
    *(sp.Add, sp.Mul, sp.Pow, sp.exp, sp.log, sp.ceiling, sp.floor, Aggregate, table),
    *(larger, smaller, magnitude, exceeds, reaches),
    *(getattr(functions, name) for name in functions.__all__),
}
_BINARY = {larger, smaller, exceeds, reaches, functions.kl, Aggregate}


@lru_cache(maxsize=65536)
@no_floats()
def unfold(expression: sp.Expr) -> sp.Expr:
    """Replace abbreviations by what they stand for, and refuse anything outside the language."""
    if type(expression) is Abbreviation:
        return unfold(expression.body)
    if type(expression) in (Variable, Axis):
        return expression
    if expression.is_Rational or expression in (sp.pi, sp.E):
        return expression
    if expression.func not in _HEADS and not isinstance(expression, Family):
        raise Malformed(f"{expression} is outside the language; make variables with real(...)")
    fixed_arity = expression.is_Function and not isinstance(expression, Family | table)
    if fixed_arity and len(expression.args) != 1 + (expression.func in _BINARY):
        raise Malformed(f"{expression.func} is given the wrong number of arguments")
    if isinstance(expression, Family) and expression.default_assumptions:
        raise Malformed(f"{expression} must be made by family")
    if isinstance(expression, Aggregate) and type(expression.axis) is not Axis:
        raise Malformed(f"{expression} does not run over an axis")
    return as_expression(expression.func(*map(unfold, expression.args)))


def free_axes(expression: sp.Expr) -> set[Axis]:
    return {symbol for symbol in expression.free_symbols if isinstance(symbol, Axis)}


def substitute(node: sp.Expr, values: Assignment) -> sp.Expr:
    """Replace variables, axes, and families (keyed as they are applied to axes), all at once."""
    if not node.args:
        return values.get(node, node)
    if isinstance(node, Aggregate) and not isinstance(values.get(node.axis, node.axis), Axis):
        values = {key: value for key, value in values.items() if key != node.axis}
    arguments = [substitute(argument, values) for argument in node.args]
    for key, value in values.items() if isinstance(node, Family) else ():
        if key.func == node.func and len(key.args) == len(arguments):
            # The value is written in terms of the renamed axes.
            names = [values[a] if isinstance(values.get(a), Axis) else a for a in key.args]
            return at_point(value, dict(zip(names, arguments, strict=True)))
    return as_expression(node.func(*arguments))


def at_point(node: sp.Expr, point: Assignment) -> sp.Expr:
    """Put values for free axes or variables, leaving bound axes alone."""
    point = {key: value for key, value in point.items() if key != value and node.has(key)}
    if not point or not node.args:
        return point.get(node, node)
    if isinstance(node, Aggregate):
        point.pop(node.axis, None)
        if any(node.axis in value.free_symbols for value in point.values()):
            raise Malformed(f"{node.axis} would be captured by {node}")
    return as_expression(node.func(*(at_point(argument, point) for argument in node.args)))


@lru_cache(maxsize=65536)
def linearize(node: sp.Expr) -> sp.Expr:
    """Spread sums and expectations over terms, and take out what does not vary."""
    if not node.args:
        return node
    arguments = [linearize(argument) for argument in node.args]
    if not isinstance(node, Aggregate):
        return node.func(*arguments)
    body, axis = arguments
    return sp.Add(*(_aggregate(term, axis) for term in _monomials(body, axis)))


def _monomials(node: sp.Expr, axis: Axis) -> list[sp.Expr]:
    if axis not in node.free_symbols:
        return [node]
    if node.is_Add:
        return [term for part in node.args for term in _monomials(part, axis)]
    whole_power = node.is_Pow and node.exp.is_Integer and 1 < node.exp < 9
    if not (node.is_Mul or whole_power):
        return [node]
    products = [sp.S.One]
    for factor in node.args if node.is_Mul else [node.base] * int(node.exp):
        products = [p * term for p in products for term in _monomials(factor, axis)]
    return products


def _aggregate(term: sp.Expr, axis: Axis) -> sp.Expr:
    factors = sp.Mul.make_args(term)
    varying = sp.Mul(*(factor for factor in factors if axis in factor.free_symbols))
    constant = sp.Mul(*(factor for factor in factors if axis not in factor.free_symbols))
    if varying == 1:
        return constant * (axis.size or 1)
    if isinstance(varying, Aggregate) and _rank(varying.axis) < _rank(axis):
        return constant * linearize(Aggregate(Aggregate(varying.body, axis), varying.axis))
    return constant * Aggregate(varying, axis)


def _rank(axis: Axis) -> tuple[bool, str]:
    """Sums stand outside expectations, so that one order of the two serves for both."""
    return axis.size is None, axis.name
