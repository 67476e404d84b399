"""Faults of the kinds that kernels have had, for the fuzzer to find."""

from proofs_checks.kernel import derivations, divergence, evident


def signs():
    """A sum with a positive term is called positive."""
    evident._narrowed = lambda node, possible: possible & {1} or possible


def domains():
    """A hypothesis is taken to show more of where its terms are defined than it does."""
    honest = derivations.implied
    derivations.implied = lambda terms: [type(r)(r.lhs, ">", 0) for r in honest(terms)]


def limits():
    """A ratio that tends to a positive constant is said to diverge."""
    divergence.ONE = divergence.ONE.__class__(((9, -divergence.sp.S.One),))


PLANTS = {plant.__name__: plant for plant in (signs, domains, limits)}
