"""The free energy, its gradient flow and the Langevin diffusion (sections 3.2, C.3 and D.1)."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Statement,
    Step,
    Trial,
    between,
    by,
    claim,
    define,
    eq,
    exp,
    family,
    ge,
    gt,
    identity,
    le,
    log,
    positive,
    real,
    sqrt,
    table,
    termwise,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.cited import information as cited_information
from proofs_checks.kernel.cited.symbols import beta, epsilon, half, posterior_mean, theta, x
from proofs_checks.kernel.claims import CoqProof, CoqRefutation
from proofs_checks.paper.ledger import toolbox
from proofs_checks.paper.ledger.toolbox import concluding

NOTATION = {
    "L()": "the empirical loss",
    "L1": "its derivative at a point",
    "L2": "its second derivative",
    "mu": "the density at that point",
    "mu1": "its derivative",
    "mu2": "its second derivative",
    "lnPi1": "the derivative of the log prior there",
    "lnPi2": "its second derivative",
    "alpha": "the log-Sobolev constant",
    "epsilon": "an accuracy",
    "f()": "a density against the prior",
    "g()": "another density against the prior",
    "tau": "a time",
    "theta": "a parameter drawn from the prior",
}

# One coordinate at one point: the density μ, the loss L and the log prior, with their derivatives.
mu, mu1, mu2 = positive("mu"), real("mu1", r"\mu'"), real("mu2", r"\mu''")
L1, L2 = real("L1", "L'"), real("L2", "L''")
prior1, prior2 = real("lnPi1", r"(\ln\Pi)'"), real("lnPi2", r"(\ln\Pi)''")
DERIVATIVES = {mu: mu1, mu1: mu2, L1: L2, prior1: prior2}


def divergence_of_flux(drift: Any, name: str, tex: str) -> Any:
    """(μ · drift)′ by the chain rule."""
    flux = (mu * drift).expand()
    return define(
        name, sum(flux.diff(f) * df for f, df in DERIVATIVES.items()), rf"\big(\mu\,{tex}\big)'"
    )


flow = divergence_of_flux(L1 + beta * (mu1 / mu - prior1), "flow", "V'")
from_loss, from_prior = (
    divergence_of_flux(L1, "loss_flux", "L'"),
    divergence_of_flux(prior1, "prior_flux", r"(\ln\Pi)'"),
)
# No loss, and μ equal to the standard normal prior, at θ = 0, up to a constant factor.
at_rest = {mu: 1, mu1: 0, mu2: -1, L1: 0, L2: 0, prior1: 0, prior2: -1, beta: 1}
ONE_COORDINATE = (
    "Primes are derivatives in one coordinate; in several, each term is summed over them."
)
density, other, loss = family("f")(theta), family("g")(theta), family("L")(theta)
DENSITY = [gt(density, 0), eq(posterior_mean(density), 1)]
two_points = {
    theta: (half, half),
    loss: table(theta, 0, 1),
    beta: 1,
    density: table(theta, 3 * half, half),
}


def free_energy(f: Any, name: str) -> Any:
    return define(f"J({name})", posterior_mean(f * loss + beta * f * log(f)))


@claim(
    "eq-C.3",
    "The first variation of the free energy",
    place="App. C.3, eq. C.3",
    says="Let f and g be densities against the prior. Then J(g) − J(f) is the integral of "
    "L + β·ln f against g − f, to within β times a term of second order in g − f.",
    idea="The loss is linear in the density, and x ln x has slope 1 + ln x. The constant drops "
    "out, since both densities have mass 1.",
    mutants=[Mutant("the entropy term has the wrong sign", {"sign": -1})],
)
def first_variation(sign: int = 1) -> CoqProof:
    linear = posterior_mean((loss + sign * beta * log(density)) * (other - density))
    remainder = free_energy(other, "g") - free_energy(density, "f") - linear
    square = posterior_mean((other - density) ** 2 / density)
    return CoqProof(
        [
            (
                "The loss is linear, and cancels. What remains, over β, is the mean of this gap "
                "between x ln x and its tangent.",
                "g·ln(g/f) − (g − f) ≥ 0",
                "xlnx_tangent",
            ),
            (
                "The logarithm lies below its own tangent; multiply that by g.",
                "g·ln(g/f) − (g − f) ≤ (g − f)²/f",
                "ln_tangent",
            ),
            (
                "Take means. That of g − f is 0.",
                "0 ≤ J(g) − J(f) − E (g − f)(L + β·ln f) ≤ β·E (g − f)²/f",
                "first_variation",
            ),
        ],
        Statement(
            [*DENSITY, gt(other, 0), eq(posterior_mean(other), 1)],
            [ge(remainder, 0), le(remainder, beta * square)],
        ),
        {**two_points, other: 1},
    )


@claim(
    "eq-C.2",
    "The continuity equation expands to a Fokker–Planck equation",
    place="App. C.3, eq. C.2 and the display after eq. C.3; also eq. 3.3",
    says="With V = L + β(ln μ − ln Π), the right side (μV′)′ of the continuity equation equals "
    "(μL′)′ + βμ″ − β(μ(ln Π)′)′.",
    idea="The entropy term gives μ·(ln μ)′ = μ′, whose derivative is the diffusion term.",
    reading="We take eq. C.2 as the definition of the Wasserstein gradient flow, after Jordan, "
    f"Kinderlehrer and Otto, and check the expansion. {ONE_COORDINATE}",
    covers=["eq-3.3"],
    uses=["eq-C.3"],
    mutants=[Mutant("the diffusion term is doubled", {"factor": 2})],
)
def fokker_planck(factor: int = 1) -> Proof:
    step = Step(
        eq(flow, from_loss + factor * beta * mu2 - beta * from_prior), identity, "the product rule"
    )
    return concluding([], [step], at_rest)


@claim(
    "eq-3.4",
    "The gradient flow is the diffusion with drift −∇V[μ] and noise √(2β)",
    place="Section 3.2, eq. 3.4",
    says="The continuity equation 3.3 is the Fokker–Planck equation of dθ = −∇V[μ]dt + √(2β)dW; "
    "that is, (μV′)′ + βμ″ = (μV′)′.",
    idea="V already holds the term β·ln μ, which is the diffusion. The noise adds it a second "
    "time. With no loss and μ equal to a Gaussian prior, the flow stands still and the diffusion "
    "spreads.",
    reading=ONE_COORDINATE,
    fix="Drop β∇ln μ from the drift, here and in the gradient of Algorithm 1.",
    uses=["eq-C.2"],
    repairs=["eq-3.4/repaired"],
)
def diffusion_counted_twice() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "With no loss and μ equal to the prior, V is 0, so nothing flows. But the noise "
                "of the diffusion adds βμ″, and a Gaussian density is curved at its peak.",
                "(μV′)′ = 0, μ″(0) = −μ(0) < 0",
                "diffusion_counted_twice",
            ),
        ],
        "There is no loss, β = 1, and μ is the standard Gaussian prior, at θ = 0.",
        statement=Statement([], [eq(flow + beta * mu2, flow)]),
        witness=at_rest,
    )


@claim(
    "eq-3.4/repaired",
    "The gradient flow is the diffusion with drift −∇(L − β·ln Π)",
    place="Section 3.2, eq. 3.4, repaired",
    says="The continuity equation is the Fokker–Planck equation of dθ = −∇(L − β·ln Π)dt + "
    "√(2β)dW.",
    idea="The noise supplies the entropy term, so the drift needs no density.",
    reading=ONE_COORDINATE,
    mutants=[Mutant("the noise is √β", {"factor": half})],
    trials=[Trial("simulation", simulations.posterior_match)],
)
def diffusion(factor: Any = 1) -> Proof:
    drift = divergence_of_flux(L1 - beta * prior1, "drift_flux", r"(L - \beta\ln\Pi)'")
    return concluding(
        [], [Step(eq(drift + factor * beta * mu2, flow), identity, "the product rule")], at_rest
    )


def _stationary(inverse_temperature: Any) -> Statement:
    """μ ∝ exp(−inverse_temperature · L) · Π, through its first two derivatives."""
    score, curvature = prior1 - inverse_temperature * L1, prior2 - inverse_temperature * L2
    return Statement([eq(mu1, mu * score), eq(mu2, mu * (score**2 + curvature))], [eq(flow, 0)])


quadratic_loss = {**at_rest, L2: 1, beta: half}


@claim(
    "section-C.3/target",
    "The flow's target is proportional to exp(−L)·Π",
    place="App. C.3, the sentence after the Fokker–Planck equation",
    says="The density proportional to exp(−L)·Π is stationary for the flow.",
    idea="The exponent lacks 1/β. App. D.1 has the Gibbs posterior right.",
    slip="A misprint: the factor 1/β is missing.",
    reading=ONE_COORDINATE,
    fix="Write exp(−L/β)·Π.",
    repairs=["section-C.3/target-repaired"],
)
def target() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "For that density, ln μ − ln Π is −L plus a constant, so V does not become "
                "constant.",
                "V′ = θ/2, (μV′)′ = μ/2 > 0 at θ = 0",
                "target_lacks_beta",
            ),
        ],
        "The loss is θ²/2, the prior is the standard Gaussian, and β = ½.",
        statement=_stationary(1),
        witness={**quadratic_loss, mu2: -2},
    )


@claim(
    "section-C.3/target-repaired",
    "The flow's target is proportional to exp(−L/β)·Π",
    place="App. C.3, repaired",
    says="The density proportional to exp(−L/β)·Π is stationary for the flow.",
    idea="For this density V is constant, so nothing flows.",
    reading=ONE_COORDINATE,
    mutants=[Mutant("the exponent is −L/2β", {"factor": half}, {mu2: -2})],
)
def gibbs_target(factor: Any = 1) -> Proof:
    statement = _stationary(factor / beta)
    return Proof(
        statement,
        [Step(eq(flow, 0), by(), "substitute the derivatives")],
        {**quadratic_loss, mu2: -3},
    )


weight = exp(-loss / beta)
normaliser = define("Z", posterior_mean(weight))
g = define("g", weight / normaliser)


def _gibbs_density() -> list[Step]:
    return [
        Step(gt(normaliser, 0), by(termwise(gt(weight, 0), theta)), "a mean of positive terms"),
        logarithm := Step(
            eq(log(g), -loss / beta - log(normaliser)),
            identity,
            "the logarithm of the Gibbs density",
        ),
        Step(
            eq(g * loss + beta * g * log(g), -beta * g * log(normaliser)),
            by(logarithm),
            "at g the loss cancels",
        ),
    ]


@claim(
    "section-D.1/gibbs",
    "The Gibbs posterior is the one minimiser of the free energy",
    place="App. D.1, after eq. D.2",
    says="Let g be the density proportional to exp(−L/β) against the prior. Every density f has "
    "J(f) ≥ J(g) + β·E(√f − √g)².",
    idea="J(f) − J(g) is β times the KL divergence of f from g, which is at least the squared "
    "Hellinger distance.",
    reading="The formula is for positive densities, and Coq also lets f vanish.",
    mutants=[Mutant("the margin is tripled", {"factor": 3})],
)
def gibbs(factor: int = 1) -> CoqProof:
    margin = factor * beta * posterior_mean((sqrt(density) - sqrt(g)) ** 2)
    return CoqProof(
        [
            (
                "Apply the tangent of x ln x to √f and √g, and multiply by 2√f.",
                "f·ln(f/g) ≥ f − g + (√f − √g)²",
                "xlnx_tangent",
            ),
            (
                "The loss is −β·(ln g + ln Z), where Z normalises g. Take means; that of f − g is "
                "0.",
                "J(f) − J(g) = β·E f·ln(f/g) ≥ β·E(√f − √g)²",
                "gibbs_minimises",
            ),
        ],
        Statement(DENSITY, [ge(free_energy(density, "f"), free_energy(g, "g") + margin)]),
        {**two_points, density: 1},
    )


@claim(
    "theorem-D.1",
    "The ideal dynamics minimise the free energy, in the long run",
    place="App. D.1, Theorem D.1, first sentence",
    says="The law of the ideal Langevin dynamics minimises the free energy: after time "
    "ln(1/ε)/(2αβ) it is within ε of the minimum.",
    idea="The excess free energy is β times the divergence from the Gibbs posterior, which decays "
    "exponentially.",
    reading="We read the theorem as one about the limit of long times, for the flow of eq. 3.3, "
    "whose diffusion is that of eq-3.4/repaired. Its drift needs ∇ln Π on the ball, so we take the "
    "prior's density to be continuous and positive there; then the constant α is positive. For a "
    "prior in two separate pieces the sentence would fail, since a diffusion cannot carry mass "
    "between them. The second sentence is judged under theorem-D.1/approximation.",
    uses=["eq-C.2", "section-D.1/gibbs"],
    mutants=[Mutant("the excess is said to stay above ε", {"relation": ge})],
)
def long_run(relation: Any = le) -> Proof:
    time, alpha = cited_information.time, cited_information.log_sobolev
    decay, excess = exp(-2 * alpha * beta * time), free_energy(density, "f") - free_energy(g, "g")
    divergence = posterior_mean(density * (log(density) - log(g)))
    at_first = posterior_mean(-log(g))
    steps = [
        *(known := _gibbs_density()),
        Step(gt(g, 0), by(), "so g is a density"),
        weighted := Step(
            eq(beta * density * log(g), -density * loss - beta * density * log(normaliser)),
            by(known[1]),
            "weigh by f",
        ),
        small := Step(
            le(normaliser, 1), by(termwise(le(weight, 1), theta)), "the loss is not negative"
        ),
        initial := Step(
            le(beta * at_first, 1),
            by(
                termwise(
                    Step(le(-beta * log(g), 1), by(known[1], small), "the loss is at most 1"), theta
                )
            ),
            "the prior's divergence from the Gibbs law",
        ),
        same := Step(
            eq(excess, beta * divergence),
            by(termwise(weighted, theta), termwise(known[2], theta)),
            "the excess is β times the divergence from the Gibbs law",
        ),
        decayed := Step(
            le(divergence, decay * at_first),
            by(cited_information.log_sobolev_decay.at({cited_information.stationary: g})),
            "entropy decays exponentially",
        ),
        late := Step(
            le(decay, epsilon),
            by(toolbox.exp_of_log.at({x: 2 * alpha * beta * time, toolbox.big_y: 1 / epsilon})),
            "enough time has passed",
        ),
        Step(relation(excess, epsilon), by(same, decayed, initial, late), "combine them"),
    ]
    hypotheses: list[Any] = [
        *DENSITY,
        *between(0, loss, 1),
        cited_information.reflected_diffusion(density, g, time, beta, alpha),
        ge(time, log(1 / epsilon) / (2 * alpha * beta)),
    ]
    no_loss = {theta: (1,), loss: 0, density: 1, time: 1, beta: 1, alpha: 1, epsilon: half}
    return concluding(hypotheses, steps, no_loss)


@claim(
    "theorem-D.1/at-the-start",
    "The ideal dynamics minimise the free energy at every time",
    place="Our remark on Theorem D.1",
    says="Πₜ minimises the free energy for every t. In particular Π₀, the prior, does.",
    idea="Any loss that is not constant is lowered by tilting the prior a little.",
    reading="The paper does not claim this. Its interpretation of the theorem has the free energy "
    "decrease along the dynamics, so it means the limit, as theorem-D.1 does.",
    repairs=["theorem-D.1"],
)
def at_the_start() -> CoqRefutation:
    statement = Statement(
        [*DENSITY, *between(0, loss, 1)],
        [le(free_energy(Rational(1), "1"), free_energy(density, "f"))],
    )
    tilt = (
        "Give the point of loss 0 the density 9/8, and the point of loss 1 the density 7/8. Use "
        "ln x ≤ x − 1.",
        "J(f) ≤ 7/16 + 1/64 < ½ = J(prior)",
        "ln_tangent",
    )
    tilted = table(theta, Rational(9, 8), Rational(7, 8))
    return CoqRefutation([tilt], statement=statement, witness={**two_points, density: tilted})
