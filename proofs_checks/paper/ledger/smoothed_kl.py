"""The Gaussian smoothed KL of a particle ensemble (Theorems 3.2 and C.4, section C.2)."""

from dataclasses import replace
from typing import Any

from proofs_checks.authoring import (
    Mutant,
    OneTerm,
    Proof,
    Rational,
    Statement,
    Step,
    Trial,
    by,
    claim,
    define,
    eq,
    ge,
    gt,
    identity,
    le,
    log,
    mean,
    sqrt,
    table,
    termwise,
    total,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.cited import information as cited_information
from proofs_checks.kernel.cited.symbols import (
    E,
    N,
    Z,
    d,
    h,
    half,
    i,
    j,
    omega,
    sigma0,
)
from proofs_checks.kernel.claims import CoqProof, CoqRefutation
from proofs_checks.paper.ledger import toolbox
from proofs_checks.paper.ledger.toolbox import concluding
from theory.smoothed_kl import closed_form

NOTATION = {
    "D": "the KL divergence after smoothing",
    "KL": "the KL divergence before smoothing",
    "X()": "coordinate j of a point drawn from the smoothed prior",
    "x": "a draw from the smoothed prior",
    "Z()": "coordinate j of a random vector",
    "f()": "the density of a smoothed particle against the smoothed prior",
    "theta()": "coordinate j of particle i",
    "theta0()": "coordinate j of the prior's mean",
    "omega": "a draw of the vector",
}

D, particle, prior_mean = (
    cited_information.D,
    cited_information.particle,
    cited_information.prior_mean,
)
place = cited_information.place
setting = cited_information.smoothed_divergence(D, particle, prior_mean, sigma0, h)
distance = define("S", mean(total((particle - prior_mean) ** 2, j), i))
bound = define("F", closed_form(distance, d, sigma0, h))
one_gaussian = closed_form(Rational(1), Rational(1), Rational(1), half)
one_particle = {N: 1, d: 1, particle: 1, prior_mean: 0, sigma0: 1, h: half, D: one_gaussian}


@claim(
    "definition-3.1",
    "Smoothing cannot increase a KL divergence",
    place="Section 3.1, Definition 3.1",
    says="The smoothed divergence is at most the plain one.",
    idea="This is the data-processing inequality, and nothing more.",
    mutants=[Mutant("the inequality is reversed", {"relation": ge})],
)
def smoothing_shrinks(relation: Any = le) -> Proof:
    plain = cited_information.D_plain
    step = Step(
        relation(D, plain), by(cited_information.data_processing.at()), "this is the cited result"
    )
    # A point mass against a fair coin, under a kernel that forgets its input.
    return concluding([cited_information.kernel_images(D, plain)], [step], {D: 0, plain: log(2)})


in_the_remark = replace(smoothing_shrinks, id="remark-C.2", place="App. C.1, Remark C.2")
in_the_appendix = replace(smoothing_shrinks, id="definition-C.3", place="App. C.1, Definition C.3")


@claim(
    "theorem-3.2/closed-form",
    "The closed form bounds the smoothed KL, to within ln N",
    place="Section 3.1, Theorem 3.2, second display; also Theorem C.4",
    says="For N particles in any dimension d and a Gaussian prior, the smoothed KL is at most the "
    "closed form F, and at least F − ln N.",
    idea="The smoothed ensemble is the mixture, or mean, of N smoothed particles. The closed form "
    "is the mean of their N divergences, and each is a Gaussian integral. Convexity of x ln x "
    "puts the mixture's divergence below that mean. No particle's density exceeds N times the "
    "mixture's, so the loss is at most ln N.",
    constant="0 ≤ closed form − exact ≤ ln N",
    mutants=[
        Mutant("the closed form is cut by 1%", {"factor": Rational(99, 100)}),
        Mutant("the gap is said to be at most ln N − 0.01", {"slack": Rational(1, 100)}),
    ],
    trials=[Trial("simulation", simulations.smoothed_kl_bound)],
)
def closed_form_bound(factor: Any = 1, slack: Any = 0) -> Proof:
    f, mixture, X = cited_information.density, cited_information.mixture, cited_information.position
    gaussians, log_ratio = cited_information.gaussian_densities.at(), cited_information.log_ratio
    own, wide = define("K_i", mean(f * log(f), place)), sigma0**2 + h**2
    offset = define("u_ij", X - particle, "u_{ij}")
    apart = define("m_ij", particle - prior_mean, "m_{ij}")
    quadratic = (
        (apart**2 + 2 * apart * offset + offset**2) / (2 * wide)
        - offset**2 / (2 * h**2)
        - log(h**2 / wide) / 2
    )
    coordinate = closed_form(apart**2, Rational(1), sigma0, h)
    tangent = toolbox.xlogx_tangent.at({toolbox.big_x: f, toolbox.big_y: mixture})
    steps = [
        is_positive := Step(
            gt(f, 0),
            by(gaussians),
            "smoothed, particle i is the Gaussian with the mean θᵢ and the variance h² in each "
            "coordinate, and the prior is that with θ⁰ and h² + σ₀². Let fᵢ be the first density "
            "divided by the second, at a point X that is drawn from the smoothed prior",
        ),
        Step(
            gt(mixture, 0),
            by(termwise(is_positive, i)),
            "their mean is the same ratio for the smoothed ensemble, and is positive too",
        ),
        Step(
            eq(D, mean(mixture * log(mixture), place)),
            by(gaussians),
            "the divergence is the mean of ln f̄ under the smoothed ensemble. That is the mean of "
            "f̄·ln f̄ under the smoothed prior",
        ),
        expanded := Step(
            eq(log_ratio, quadratic),
            identity,
            "in one coordinate, a Gaussian with the mean c and the variance s has the log density "
            "−(x − c)²/(2s) − ln(2πs)/2. The left side is the particle's less the prior's. "
            "Substitute Xⱼ − θ⁰ⱼ = uᵢⱼ + mᵢⱼ, and expand the square",
        ),
        split := Step(
            eq(log(f), total(quadratic, j)),
            by(gaussians, termwise(expanded, j)),
            "the coordinates are independent, so ln fᵢ is the sum of step 4 over them",
        ),
        weighted := Step(eq(f * log(f), f * total(quadratic, j)), by(split), "multiply by fᵢ"),
        moments := Step(
            eq(mean(f * total(quadratic, j), place), total(coordinate, j)),
            by(gaussians),
            "weighting by fᵢ changes the measure: it turns a mean under the smoothed prior into "
            "one under the smoothed particle i. There uᵢⱼ has the mean 0 and the variance h², so "
            "put 0 for uᵢⱼ and h² for its square, and collect the terms into ϕ",
        ),
        single := Step(
            eq(own, total(coordinate, j)),
            by(termwise(weighted, place), moments),
            "take the mean of step 6, and use step 7. This is the divergence of one smoothed "
            "particle from the smoothed prior",
        ),
        averaged := Step(
            eq(mean(own, i), bound), by(termwise(single, i)), "average over the particles"
        ),
        convex := Step(
            ge(f * log(f), f * log(mixture) + f - mixture),
            by(tangent),
            "x ln x lies above its tangent at f̄",
        ),
        Step(le(f, N * mixture), by(OneTerm(f, i)), "one term is at most the sum"),
        Step(le(log(f), log(N * mixture)), by(), "ln increases"),
        Step(eq(log(N * mixture), log(N) + log(mixture)), identity, "split the logarithm"),
        capped := Step(le(f * log(f), f * log(N) + f * log(mixture)), by(), "multiply by fᵢ"),
        lower := Step(
            ge(mean(f * log(f), i), mixture * log(mixture)),
            by(termwise(convex, i)),
            "average over i: the mean of fᵢ is the mixture, so the last two terms cancel",
        ),
        upper := Step(
            le(mean(f * log(f), i), mixture * log(N) + mixture * log(mixture)),
            by(termwise(capped, i)),
            "average step 14 over i in the same way",
        ),
        mass := Step(
            eq(mean(mixture, place), 1),
            by(termwise(Step(eq(mean(f, place), 1), by(gaussians), "a density has mass 1"), i)),
            "so has the mixture",
        ),
        Step(
            le(D, factor * bound),
            by(termwise(lower, place), averaged),
            "take the mean of step 15 over X. Its left side becomes F, by step 9, and its right "
            "side the divergence, by step 3",
        ),
        Step(
            ge(D, bound - log(N) + slack),
            by(termwise(upper, place), averaged, mass),
            "do the same with step 16, in which f̄ has the mean 1",
        ),
    ]
    return concluding([setting], steps, one_particle, last=2)


@claim(
    "section-C.2/equality",
    "The smoothed KL equals the closed form",
    place="App. C.2, the paragraph “Gaussian prior specialization”",
    says="The smoothed KL of N particles equals the mean of their N Gaussian divergences.",
    idea="The divergence of a mixture falls short of the mean divergence by the information that a "
    "sample carries about its particle. For the particles ±1 the sample's own position shows that "
    "this is at least 0.4.",
    reading="Theorems 3.2 and C.4 state the correct inequality. Only this paragraph writes "
    "equality.",
    slip="A misprint: = stands for the ≤ of Theorems 3.2 and C.4.",
    fix="Replace = by ≤.",
    repairs=["theorem-3.2/closed-form"],
    trials=[Trial("search", simulations.two_particle_gap)],
)
def equality() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "Let f and g be the densities of the two smoothed particles, and q that of the "
                "smoothed prior. Each particle's divergence is a Gaussian integral, and F is their "
                "mean.",
                "F = ∫ (f·ln(f/q) + g·ln(g/q))/2",
                "closed_form_integral",
            ),
            (
                "For any test t(x), Pinsker's inequality and a completed square put the mixture's "
                "integrand below that one by at least this.",
                "(f·(t − t²/2) − g·(t + t²/2))/2",
                "jensen_gap",
            ),
            (
                "Take t = 4x/5, and integrate with the first two moments of f and g.",
                "D ≤ F − 2/5",
                "two_particles_fall_short",
            ),
        ],
        "The two particles ±1 on the line, with σ₀ = 1 and h = ½.",
    )


@claim(
    "remark-C.5",
    "The smoothed KL is of the order of the squared distance plus d",
    place="App. C.2, Remark C.5",
    says="The smoothed KL is at most a constant times S/(σ₀² + h²) + d, where S is the mean "
    "squared distance of the particles from the prior's mean.",
    idea="Bound both coefficients of the closed form by the larger.",
    reading="We let the hidden constant depend on h/σ₀. It must: it grows like ln(σ₀/h) as h → 0.",
    uses=["theorem-3.2/closed-form"],
)
def order_of_divergence() -> CoqProof:
    return CoqProof(
        [
            (
                "Let v = σ₀² + h². The closed form bounds the smoothed KL.",
                "D ≤ S/(2v) + (d/2)·φ(h²/v)",
                "smoothed_kl_between",
            ),
            (
                "Both S/v and d are at least 0, so each may take the larger coefficient.",
                "D ≤ ½·max(1, φ(h²/v))·(S/v + d)",
                "order_of_divergence",
            ),
        ]
    )


@claim(
    "theorem-3.2/norm",
    "A standard Gaussian vector has mean norm at most √d",
    place="Section 3.1, Theorem 3.2",
    says="If each of d coordinates has second moment 1, the mean norm is at most √d.",
    idea="The square root lies below its tangent at d.",
    mutants=[Mutant("√d is cut by 1%", {"factor": Rational(99, 100)})],
)
def mean_norm(factor: Any = 1) -> CoqProof:
    coordinate = Z(j, omega)
    bound = le(E(sqrt(total(coordinate**2, j))), factor * sqrt(d))
    return CoqProof(
        [
            ("Add up the second moments of the coordinates.", "E‖Z‖² = d", "mean_is_sum"),
            (
                "The square of ‖Z‖ − √d is not negative. Take means, and divide by 2√d.",
                "2√d·‖Z‖ ≤ ‖Z‖² + d",
                "theorem_3_2_norm",
            ),
        ],
        Statement([eq(E(coordinate**2), 1)], [bound]),
        {d: 2, omega: (half, half), coordinate: table(omega, -1, 1)},
    )
