"""An agent that knows the baseline, and so beats the constant of Proposition I.2."""

from proofs_checks.authoring import claim
from proofs_checks.kernel.cited.symbols import T
from proofs_checks.kernel.claims import CoqProof, CoqRefutation

PULLS = [
    (
        "Let the other arm be the better. The baseline is played after t rounds only if that "
        "arm's wins were low at some count n. Apply Hoeffding's inequality, and sum over n and t.",
        "E N₀ ≤ Σₜ 1/(4g²·(t + 2)²) ≤ 1/(4g²)",
        "baseline_pulls_at",
    ),
    (
        "Let it be the worse. It is played again only if its wins are high. With c = √ln(T + 2):",
        "E N₁ ≤ 1 + (2c² + √(2π)·c + 2)/(2g²)",
        "rival_pulls_at",
    ),
    (
        "Either way, the worse arm's pulls are below every power of T.",
        "E N ≤ C·ln T",
        "threshold_is_good",
    ),
]


@claim(
    "prop-I.2/threshold-agent",
    "An agent with bounded regret when the baseline is the worse of two arms",
    place="App. I, the witness for prop-I.2/btl-only",
    says="After t rounds, the agent plays the other arm if it is unplayed or p̂ + √(ln(t + 2)/n) "
    "≥ ½, and otherwise the baseline. If that arm wins at rate ½ + g, the baseline's expected "
    "plays are at most 1/(4g²). If it wins at rate ½ − g, its own expected plays are of order ln "
    "T/g². So the agent is uniformly good on all two-arm BTL instances.",
    idea="The baseline wins half the time against itself, so there is nothing to learn about it. "
    "Only the other arm needs an index.",
)
def threshold_agent() -> CoqProof:
    return CoqProof(PULLS)


@claim(
    "prop-I.2/btl-only",
    "The paper's constant, for learners that are good on BTL instances alone",
    place="Our remark on Proposition I.2",
    says="The bound of eq. I.1 holds for every learner that is uniformly good on BTL instances. "
    "On rewards (0.3, 0.7) with baseline 0, regret would then grow at least like 20.13·ln T.",
    idea="The baseline wins half the time against itself, and the learner knows so without a "
    "pull. The threshold agent uses that, and its regret on this instance stays bounded for ever.",
    reading="The paper does not claim this. Its proof defines “uniformly good” over every bandit "
    "instance, and so its proposition is true (prop-I.2).",
    repairs=["prop-I.2/known-baseline"],
)
def btl_only() -> CoqRefutation:
    return CoqRefutation(PULLS, "The learner is that of prop-I.2/threshold-agent.", T)
