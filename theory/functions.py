"""The named functions of preference learning, as SymPy functions that print as in a textbook."""

from typing import Any, ClassVar

import sympy as sp
from mpmath.libmp import prec_to_dps

__all__ = ["entropy", "expand_named", "kl", "logit", "phi", "sigmoid", "slope", "softplus"]


class NamedFunction(sp.Function):
    """An abbreviation: it stands for `definition(*args)` and keeps its name on the page."""

    tex: ClassVar[str]

    @staticmethod
    def definition(*args: sp.Expr) -> sp.Expr:
        raise NotImplementedError

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        dummies = [sp.Dummy() for _ in self.args]
        derivative = self.definition(*dummies).diff(dummies[argindex - 1])
        return derivative.xreplace(dict(zip(dummies, self.args, strict=True)))

    def _eval_evalf(self, prec: int) -> sp.Expr | None:
        # evalf raises its precision past cancellation, which _eval_evalf does not.
        return expand_named(self).evalf(prec_to_dps(prec) + 1) if self.is_number else None

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        arguments = r"\,\|\,".join(printer._print(argument) for argument in self.args)
        tall = any(sign in arguments for sign in (r"\frac", r"\left", r"\sqrt"))
        call = rf"{self.tex}\!\left({arguments}\right)" if tall else f"{self.tex}({arguments})"
        return call if exp is None else f"{call}^{{{exp}}}"


class sigmoid(NamedFunction):
    """The logistic link σ(x).

    Example:
        >>> from sympy.abc import x
        >>> expand_named(sigmoid(x))
        1/(1 + exp(-x))
    """

    tex = r"\sigma"

    @staticmethod
    def definition(*args: sp.Expr) -> sp.Expr:
        return 1 / (1 + sp.exp(-args[0]))


class slope(NamedFunction):
    """σ′(x) = σ(x)(1 − σ(x)), in a form free of cancellation.

    Example:
        >>> from sympy.abc import x
        >>> expand_named(slope(x))
        1/(exp(x) + 2 + exp(-x))
    """

    tex = r"\sigma'"

    @staticmethod
    def definition(*args: sp.Expr) -> sp.Expr:
        return 1 / (2 + sp.exp(args[0]) + sp.exp(-args[0]))


class logit(NamedFunction):
    """The inverse of σ, at a probability p.

    Example:
        >>> from sympy.abc import p
        >>> expand_named(logit(p))
        log(p) - log(1 - p)
    """

    tex = r"\sigma^{-1}"

    @staticmethod
    def definition(*args: sp.Expr) -> sp.Expr:
        return sp.log(args[0]) - sp.log(1 - args[0])


class softplus(NamedFunction):
    """ln(1 + eˣ); the BTL loss of a comparison won with logit z is softplus(−z).

    Example:
        >>> from sympy.abc import x
        >>> expand_named(softplus(x))
        log(exp(x) + 1)
    """

    tex = r"\operatorname{sp}"

    @staticmethod
    def definition(*args: sp.Expr) -> sp.Expr:
        return sp.log(1 + sp.exp(args[0]))


class kl(NamedFunction):
    """The divergence kl(p, q) between two Bernoulli laws, in nats.

    Example:
        >>> from sympy.abc import p, q
        >>> expand_named(kl(p, q))
        p*(log(p) - log(q)) + (1 - p)*(log(1 - p) - log(1 - q))
    """

    tex = r"\operatorname{kl}"

    @staticmethod
    def definition(*args: sp.Expr) -> sp.Expr:
        p, q = args
        return p * (sp.log(p) - sp.log(q)) + (1 - p) * (sp.log(1 - p) - sp.log(1 - q))


class entropy(NamedFunction):
    """The binary entropy H(p), in nats.

    Example:
        >>> from sympy.abc import p
        >>> expand_named(entropy(p))
        -p*log(p) - (1 - p)*log(1 - p)
    """

    tex = "H"

    @staticmethod
    def definition(*args: sp.Expr) -> sp.Expr:
        (p,) = args
        return -p * sp.log(p) - (1 - p) * sp.log(1 - p)


class phi(NamedFunction):
    """φ(ρ) = ρ − 1 − ln ρ, of Theorem 3.2.

    Example:
        >>> from sympy.abc import x
        >>> expand_named(phi(x))
        x - log(x) - 1
    """

    tex = r"\phi"

    @staticmethod
    def definition(*args: sp.Expr) -> sp.Expr:
        return args[0] - 1 - sp.log(args[0])


def expand_named(expression: sp.Basic) -> Any:
    """Replace every function of this module by its definition.

    Args:
        expression: A SymPy expression.

    Returns:
        It, in terms of exp and log.

    Example:
        >>> expand_named(softplus(0))
        log(2)
    """
    return expression.replace(
        lambda node: isinstance(node, NamedFunction), lambda node: node.definition(*node.args)
    )
