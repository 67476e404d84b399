"""The closed-form leak in the counterexample to Theorem 3.2, against the channel itself."""

from flint import acb, arb

from proofs_checks.kernel.rewriting import unfold
from proofs_checks.paper.ledger import smoothing_term

ORDER = smoothing_term.ORDER


def certified_leak():
    (step,) = (step for step in smoothing_term._numbers() if "leaks" in step.why)
    return unfold(step.relation.lhs)


def test_on_the_periodic_grid_in_ball_arithmetic():
    rho = arb(ORDER.p) / ORDER.q

    def integrand(y, analytic):
        # Points further than 40 away add less than 1e-300.
        zero, one = (
            sum((-((y - 4 * k - 2 * bit) ** 2) / 2).exp() for k in range(-10, 12)) + arb(0, 1e-300)
            for bit in (0, 1)
        )
        return zero * (2 * zero / (zero + one)).pow(acb(rho), analytic=analytic)

    moment = acb.integral(integrand, 0, 4, rel_tol=1e-9).real / (2 * arb.pi()).sqrt()
    assert 0.088 < moment.log() / rho < float(certified_leak())
