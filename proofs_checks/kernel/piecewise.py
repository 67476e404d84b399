"""Functions defined by cases. SymPy leaves them alone; the kernel decides the cases."""

from typing import Any, ClassVar

import sympy as sp


class Cased(sp.Function):
    tex: ClassVar[str]
    text: ClassVar[str]

    def cases(self) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        """(test, value where test > 0, value elsewhere)."""
        raise NotImplementedError

    def _sympystr(self, printer: Any) -> str:
        return self.text % tuple(printer._print(argument) for argument in self.args)


class larger(Cased):
    tex, text = r"\max\left\{%s,\ %s\right\}", "max(%s, %s)"

    def cases(self) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        return self.args[0] - self.args[1], self.args[0], self.args[1]


class smaller(Cased):
    tex, text = r"\min\left\{%s,\ %s\right\}", "min(%s, %s)"

    def cases(self) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        return self.args[1] - self.args[0], self.args[0], self.args[1]


class magnitude(Cased):
    tex, text = r"\left|%s\right|", "|%s|"

    def cases(self) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        return self.args[0], self.args[0], -self.args[0]


class Indicator(Cased):
    event: ClassVar[str]


class exceeds(Indicator):
    """1 where the first argument is above the second, else 0."""

    event, tex, text = "%s > %s", r"\mathbf{1}\left\{%s > %s\right\}", "1{%s > %s}"

    def cases(self) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        return self.args[0] - self.args[1], sp.S.One, sp.S.Zero


class reaches(Indicator):
    """1 where the first argument is at least the second, else 0."""

    event, tex, text = r"%s \ge %s", r"\mathbf{1}\left\{%s \ge %s\right\}", "1{%s >= %s}"

    def cases(self) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        return self.args[1] - self.args[0], sp.S.Zero, sp.S.One


class xlogx(sp.Function):
    """x ln x, continued by 0 at 0."""

    @classmethod
    def eval(cls, x: sp.Expr) -> sp.Expr | None:
        if x.is_Rational and x.p >= 0:
            return x * sp.log(x) if x else sp.S.Zero
        return None

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.log(self.args[0]) + 1
