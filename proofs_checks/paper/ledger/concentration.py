"""Sampling and martingale errors (App. D.4, Lemmas E.1 and E.2)."""

from typing import Any

from proofs_checks.authoring import (
    Mutant,
    OneTerm,
    Proof,
    Step,
    by,
    chain,
    claim,
    define,
    exceeds,
    exp,
    family,
    ge,
    gt,
    le,
    lemma,
    log,
    lt,
    magnitude,
    positive,
    reaches,
    sqrt,
    table,
    termwise,
    total,
)
from proofs_checks.kernel.cited import probability
from proofs_checks.kernel.cited.symbols import (
    E,
    N,
    T,
    d,
    delta,
    half,
    j,
    m,
    omega,
    t,
    x,
)
from proofs_checks.kernel.claims import CoqRefutation
from proofs_checks.paper.ledger import toolbox
from proofs_checks.paper.ledger.toolbox import concluding
from theory.concentration import freedman_level

NOTATION = {
    "B": "the radius of the ball",
    "L": "a Lipschitz constant",
    "c": "a bound on each increment",
    "e()": "the error of the particles' mean",
    "m": "a whole number that grows",
    "s_j()": "the variance proxy of coordinate j in round t",
    "sigma()": "the paper's σₜ, which bounds the gradient's noise",
    "v()": "the paper's vₜ, which bounds the index's noise",
    "v": "a bound on the total variance",
    "x": "a level; a bound that holds with probability 1 − δ must be at least every level that is"
    " reached with probability above δ",
    "xi()": "the error of round t",
    "zeta()": "coordinate j of the gradient's noise in round t",
}

xi, step_size, size = probability.xi, family("eta")(t), family("B")(t)
vector = family("zeta")(t, j, omega)
UNPAID = Mutant("the factor for δ is replaced by 1/2", {"paid": False})
coin = {
    T: 1,
    d: 1,
    omega: (half, half),
    xi: table(omega, -1, 1),
    vector: table(omega, -1, 1),
    delta: half,
}


def _chebyshev(
    squared_length: Any, variance_bound: Any, confidence: Any, paid: bool, is_vector: bool
) -> Proof:
    """`variance_bound` bounds the second moment of each increment."""
    increments = vector if is_vector else xi
    each = total(E(vector**2), j) if is_vector else E(xi**2)
    budget, square = define("W", total(variance_bound, t)), define("S2", squared_length, r"\|S\|^2")
    orthogonal = probability.orthogonality.at({xi: increments})
    large = exceeds(sqrt(square), sqrt(budget / confidence) if paid else sqrt(budget) / 2)
    steps = [
        Step(gt(budget, 0), by(termwise(gt(variance_bound, 0), t)), "a sum of positive terms"),
        Step(
            ge(square, 0),
            by(termwise(ge(total(vector, t) ** 2, 0), j)) if is_vector else by(),
            "a square is never negative",
        ),
        moment := chain(
            E(square),
            (
                "=",
                total(each, t),
                by(termwise(orthogonal, j) if is_vector else orthogonal),
                "the increments are orthogonal",
            ),
            ("<=", budget, by(termwise(le(each, variance_bound), t)), "sum the variance bounds"),
        ),
        markov := Step(le(large, confidence * square / budget), by(), "Markov's inequality"),
        Step(le(E(large), confidence), by(termwise(markov, omega), moment), "take expectations"),
    ]
    hypotheses: list[Any] = [
        probability.martingale_differences(increments),
        gt(variance_bound, 0),
        le(each, variance_bound),
    ]
    ones = dict.fromkeys(
        variance_bound.atoms(
            type(step_size), type(size), type(noise), type(ensemble), type(index_noise)
        ),
        1,
    )
    return concluding(hypotheses, steps, {**coin, **ones})


noise, ensemble, index_noise = family("sigma", r"\varsigma")(t), family("N")(t), family("v")(t)


gradient_proxy, index_proxy = step_size**2 * noise**2 / size, index_noise**2 / ensemble
squared_length = total(total(vector, t) ** 2, j)
proxy, coordinate_proxy = probability.proxy, family("s_j", "s")(t, j)


@lemma("A sub-Gaussian martingale, solved for the level")
def sub_gaussian_level() -> Proof:
    budget, summed = total(proxy, t), total(xi, t)
    squared_level = 2 * budget * log(2 / delta)
    level = sqrt(squared_level)
    large = exceeds(summed**2, squared_level)
    steps = [
        Step(gt(budget, 0), by(termwise(gt(proxy, 0), t)), "a sum of positive terms"),
        Step(gt(log(2 / delta), 0), by(), "δ is below 1"),
        either := Step(
            le(large, reaches(summed, level) + reaches(-summed, level)), by(), "one of two tails"
        ),
        Step(
            le(E(large), delta),
            by(termwise(either, omega), probability.azuma.at({probability.level: level})),
            "each tail has probability at most δ/2",
        ),
    ]
    hypotheses = [probability.sub_gaussian_martingale(xi, proxy), gt(proxy, 0), lt(delta, 1)]
    return concluding(hypotheses, steps, {**coin, proxy: 1})


def _ensemble_noise(confidence: Any, paid: bool) -> Proof:
    budget = define("W", total(index_proxy, t))
    large = exceeds(total(xi, t) ** 2, budget * (2 * log(2 / confidence) if paid else half))
    steps = [
        Step(gt(log(2 / confidence), 0), by(), "δ is below 1"),
        Step(
            le(E(large), confidence),
            by(sub_gaussian_level.at({proxy: index_proxy, delta: confidence})),
            "the Azuma–Hoeffding inequality",
        ),
    ]
    hypotheses: list[Any] = [
        probability.sub_gaussian_martingale(xi, index_proxy),
        gt(index_proxy, 0),
        lt(delta, 1),
    ]
    return concluding(hypotheses, steps, {**coin, index_noise: 1, ensemble: 1})


def _gradient_noise(confidence: Any, paid: bool) -> Proof:
    budget, square = define("W", total(gradient_proxy, t)), define("S2", squared_length, r"\|S\|^2")
    logarithm = 2 * log(2 * d / confidence)
    own_level = logarithm * total(coordinate_proxy, t)
    far = exceeds(total(vector, t) ** 2, own_level)
    large = exceeds(square, budget * (logarithm if paid else half))
    failures = define("F", total(far, j))
    coordinate = sub_gaussian_level.at({xi: vector, proxy: coordinate_proxy, delta: confidence / d})
    steps = [
        Step(gt(logarithm, 0), by(), "δ is below 1"),
        each := Step(le(E(far), confidence / d), by(coordinate), "one coordinate, at level δ/d"),
        counted := Step(
            le(far, failures), by(OneTerm(far, j)), "F counts the coordinates that fail"
        ),
        within := Step(
            le(exceeds(1, failures) * total(vector, t) ** 2, exceeds(1, failures) * own_level),
            by(counted),
            "if none fails, each is within its level",
        ),
        shared := Step(
            le(total(own_level, j), logarithm * budget),
            by(termwise(le(total(coordinate_proxy, j), gradient_proxy), t)),
            "add up the proxies",
        ),
        union := Step(
            le(large, failures),
            by(termwise(within, j), shared, counted),
            "so a long sum needs a coordinate that fails",
        ),
        Step(
            le(E(large), confidence),
            by(termwise(union, omega), termwise(each, j)),
            "a union bound",
        ),
    ]
    hypotheses: list[Any] = [
        probability.sub_gaussian_martingale(vector, coordinate_proxy),
        gt(coordinate_proxy, 0),
        le(total(coordinate_proxy, j), gradient_proxy),
        lt(delta, 1),
    ]
    example = {**coin, coordinate_proxy: 1, step_size: 1, noise: 1, size: 1}
    return concluding(hypotheses, steps, example)


IDEA = "Apply the Azuma–Hoeffding inequality to each tail."
VECTOR_IDEA = "Apply the Azuma–Hoeffding inequality to each coordinate, and take a union bound."
SUB_GAUSSIAN = (
    "The paper's Table 3 assumes that the increments in Lemmas D.10, D.11, E.1 and E.2 are "
    "sub-Gaussian. "
)
GRADIENT_READING = SUB_GAUSSIAN + (
    "Its Table 2 makes σₜ² the variance proxy, though the lemma itself says “variance”. We share "
    "the proxy out among the d coordinates, as the paper's proof does the variance; if each "
    "coordinate may have all of it, multiply by d. With a variance alone, see "
    "lemma-D.10/variance-only."
)
ENSEMBLE_READING = SUB_GAUSSIAN + (
    "We take vₜ²/Nₜ as their variance proxy, though the paper calls it a variance. For a mean of "
    "Nₜ independent rewards in [0, 1], vₜ = ½ serves as both. With a variance alone, see "
    "lemma-D.11/variance-only."
)


@claim(
    "lemma-D.10",
    "Mini-batch noise sums to order √(Ση²σ²/B)",
    place="App. D.4, Lemma D.10",
    says="With probability 1 − δ, the sub-Gaussian noise ζₜ = ηₜ(ĝₜ − gₜ) of unbiased gradients in "
    "d dimensions sums to a vector of length at most √(2·ln(2d/δ))·√(Σηₜ²σₜ²/Bₜ).",
    idea=VECTOR_IDEA,
    reading=GRADIENT_READING,
    constant="√(2 ln(2d/δ))",
    uses=["section-D.4/freedman"],
    mutants=[UNPAID],
)
def gradient_noise(paid: bool = True) -> Proof:
    return _gradient_noise(delta, paid)


@claim(
    "lemma-D.11",
    "Monte Carlo error sums to order √(Σv²/N)",
    place="App. D.4, Lemma D.11",
    says="With probability 1 − δ, centred sub-Gaussian errors sum to at most "
    "√(2·ln(2/δ))·√(Σvₜ²/Nₜ) in absolute value.",
    idea=IDEA,
    reading=ENSEMBLE_READING + " The lemma assumes that the index's error is centred; OLE's is not "
    "(lemma-D.11/bias).",
    constant="√(2 ln(2/δ))",
    uses=["section-D.4/freedman"],
    mutants=[UNPAID],
)
def monte_carlo_error(paid: bool = True) -> Proof:
    return _ensemble_noise(delta, paid)


@claim(
    "lemma-E.1",
    "The ensemble mean's fluctuations sum to order √(Σv²/N)",
    place="App. E.2, Lemma E.1, which quotes Lemma D.11",
    says="With probability 1 − δ/4, the deviations of the ensemble's mean from its conditional "
    "expectation sum to at most √(2·ln(8/δ))·√(Σvₜ²/Nₜ) in absolute value.",
    idea=IDEA,
    reading="The lemma's constant must depend on δ, and we let it. " + ENSEMBLE_READING,
    uses=["lemma-D.11", "lemma-D.9"],
    mutants=[UNPAID],
)
def ensemble_fluctuation(paid: bool = True) -> Proof:
    return _ensemble_noise(delta / 4, paid)


@claim(
    "lemma-E.2",
    "Stochastic-gradient error sums to order √(Ση²σ²/B)",
    place="App. E.2, Lemma E.2, which quotes Lemma D.10",
    says="With probability 1 − δ/4, the gradient noise in d dimensions sums to a vector of length "
    "at most √(2·ln(8d/δ))·√(Σηₜ²σₜ²/Bₜ).",
    idea=VECTOR_IDEA,
    reading="The lemma's constant must depend on δ, and we let it. " + GRADIENT_READING,
    uses=["lemma-D.10"],
    mutants=[UNPAID],
)
def gradient_fluctuation(paid: bool = True) -> Proof:
    return _gradient_noise(delta / 4, paid)


CHEBYSHEV = (
    "Martingale increments are orthogonal, so their variances add. Then apply Chebyshev's "
    "inequality."
)


@claim(
    "lemma-D.10/variance-only",
    "With a variance alone, mini-batch noise pays 1/√δ",
    place="App. D.4, Lemma D.10, without the sub-Gaussian assumption",
    says="With probability 1 − δ, the noise ζₜ = ηₜ(ĝₜ − gₜ) of unbiased gradients sums to a "
    "vector of length at most √(Σηₜ²σₜ²/Bₜ)/√δ.",
    idea=CHEBYSHEV,
    reading="No power of ln(1/δ) can replace 1/√δ here: see lemma-D.10/logarithmic.",
    mutants=[UNPAID],
)
def gradient_variance(paid: bool = True) -> Proof:
    return _chebyshev(squared_length, gradient_proxy, delta, paid, True)


@claim(
    "lemma-D.11/variance-only",
    "With a variance alone, Monte Carlo error pays 1/√δ",
    place="App. D.4, Lemma D.11, without the sub-Gaussian assumption",
    says="With probability 1 − δ, centred errors with variances at most vₜ²/Nₜ sum to at most "
    "√(Σvₜ²/Nₜ)/√δ in absolute value.",
    idea=CHEBYSHEV,
    mutants=[UNPAID],
)
def monte_carlo_variance(paid: bool = True) -> Proof:
    return _chebyshev(total(xi, t) ** 2, index_proxy, delta, paid, False)


@claim(
    "section-D.4/freedman",
    "Freedman's inequality, solved for the level",
    place="App. D.4, proofs of Lemmas D.10 and D.11",
    says="A martingale with increments at most c and total variance at most v stays below "
    "√(2v·ln(1/δ)) + (2c/3)·ln(1/δ) with probability 1 − δ.",
    idea="At that level, Freedman's exponent is at least ln(1/δ).",
    mutants=[Mutant("the level is divided by 4", {"factor": half / 2})],
)
def freedman(factor: Any = 1) -> Proof:
    v, c = probability.v, probability.c
    level = define("u", factor * freedman_level(v, c, delta))
    exponent = level**2 / (2 * (v + c * level / 3))
    steps = [
        Step(gt(log(1 / delta), 0), by(), "δ is below 1"),
        Step(gt(level, 0), by(), "so the level is positive"),
        Step(ge(exponent, log(1 / delta)), by(), "expand the square"),
        chain(
            E(reaches(total(xi, t), level)),
            (
                "<=",
                exp(-exponent),
                by(probability.freedman.at({probability.level: level})),
                "Freedman's inequality",
            ),
            (
                "<=",
                delta,
                by(toolbox.exp_of_log.at({x: exponent, toolbox.big_y: 1 / delta})),
                "exp increases",
            ),
        ),
    ]
    return concluding(
        [probability.bounded_martingale(xi, c, v), lt(delta, 1)],
        steps,
        {**coin, delta: half / 2, v: 1, c: 1},
    )


@claim(
    "lemma-D.9",
    "N independent particles estimate a Lipschitz mean to order 1/√N",
    place="App. D.4, Lemma D.9",
    says="For an L-Lipschitz function on the ball of radius B, the error of the mean of N "
    "independent particles is below 2LB·√(ln(2/δ)/2N) with probability 1 − δ.",
    idea="The function's values lie in an interval of length 2LB. Apply Hoeffding's inequality.",
    reading="The function is fixed beforehand, and the particles are independent draws from the "
    "mean-field law, as in the source that the lemma cites and in the dynamics of "
    "eq-3.4/repaired on fixed data. The last sentence of the paper's proof speaks of particles "
    "that interact; nothing is proved for those. Over all Lipschitz functions "
    "at once, the rate is slower in dimension above 2.",
    mutants=[Mutant("the level is divided by 4", {"factor": half / 2})],
)
def finite_particles(factor: Any = 1) -> Proof:
    lipschitz, radius, error = positive("L"), positive("B"), probability.error
    spread = 2 * lipschitz * radius
    level = factor * spread * sqrt(log(2 / delta) / (2 * N))
    tail = probability.hoeffding_bounded.at({probability.spread: spread, probability.level: level})
    steps = [
        Step(gt(log(2 / delta), 0), by(), "δ is below 1"),
        Step(le(E(reaches(magnitude(error), level)), delta), by(tail), "Hoeffding's inequality"),
    ]
    example = {
        N: 1,
        omega: (half, half),
        error: table(omega, -1, 1),
        lipschitz: 1,
        radius: 1,
        delta: half,
    }
    return concluding([probability.sampling_error(error, N, spread), lt(delta, 1)], steps, example)


@claim(
    "lemma-D.10/logarithmic",
    "A variance alone would give logarithms of 1/δ",
    place="Our remark on Lemmas D.10 and D.11",
    says="With probability 1 − δ, martingale noise of total variance v sums to at most √v times a "
    "power of ln(1/δ).",
    idea="A variance says little about a rare jump. An increment of ±1, each with probability δ, "
    "has variance 2δ, but a far larger sub-Gaussian proxy.",
    reading="The paper does not claim this. The two lemmas say “variance”, but its standing "
    "assumption is sub-Gaussian noise, and with the proxy they hold: see lemma-D.10 and "
    "lemma-D.11. The witness shows only that the assumption is needed.",
    repairs=["lemma-D.10", "lemma-D.10/variance-only", "section-D.4/freedman"],
)
def only_logarithms() -> CoqRefutation:
    return CoqRefutation(
        [
            (
                "The increment has the mean 0 and the variance 2δ, so for small δ the bound is "
                "below 1. Yet the increment is ±1 with probability 2δ.",
                "C·(1 + ln(1/δ))ᵏ·√(2δ) < 1",
                "polylog_below_root",
            ),
        ],
        "There is one increment. It is 1 or −1, each with probability δ = 1/m, and otherwise 0.",
        m,
    )
