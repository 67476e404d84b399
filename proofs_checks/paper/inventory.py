"""Every numbered item of the paper, in its order, and which claim judges it."""

from proofs_checks.paper.ledger import CLAIMS


def _numbered(kind: str, numbers: str) -> list[str]:
    return [f"{kind}-{number}" for number in numbers.split()]


# An item with a slash is an assertion that has no number of its own.
ITEMS = """
    eq-2.1 eq-2.2 assumption-2.1 assumption-2.2 eq-2.3 assumption-2.3
    eq-3.1 eq-3.2 section-3/loss-range definition-3.1 theorem-3.2 theorem-3.2/norm
    theorem-3.2/closed-form eq-3.3 eq-3.4
    algorithm-1/divergence eq-4.1 remark-4.1
    theorem-5.1 eq-5.1 remark-5.2 remark-5.2/literature cor-5.3 eq-5.2 section-5/idealised-limit
    remark-5.4
    assumption-6.1 eq-6.1 theorem-6.2 eq-6.2 remark-6.3
    definition-C.1 remark-C.2 definition-C.3 theorem-C.4 remark-C.5 section-C.2/equality
    eq-C.2 eq-C.3 section-C.3/target
    eq-D.1 eq-D.2 section-D.1/equivalence section-D.1/gibbs theorem-D.1 theorem-D.1/approximation
    theorem-D.1/generalisation
    definition-D.2 lemma-D.3 eq-D.3 section-D.2/curvature eq-D.4 section-D.2/concavity eq-D.5 eq-D.6
    section-D.2/slope eq-D.7
    prop-D.4 assumption-D.5 cor-D.6 eq-D.8 eq-D.9 lemma-D.7 eq-D.10 eq-D.11 section-D.3/monotone
    section-D.3/scales lemma-D.8 eq-D.12 section-D.3/coverage section-D.3/radius
    lemma-D.9 lemma-D.10 lemma-D.11 section-D.4/freedman
    eq-E.1 eq-E.2 eq-E.3 eq-E.4 eq-E.5 eq-E.6 eq-E.7 eq-E.8 eq-E.9 eq-E.10 eq-E.11 eq-E.12 eq-E.13
    eq-E.14 eq-E.15 section-E.2/martingale-noise lemma-E.1 lemma-E.2 lemma-E.3 eq-E.16
    section-E.2/root-bound prop-E.4 eq-E.17 eq-E.18 eq-E.19 eq-E.20 eq-E.21 eq-E.22 eq-E.23
    remark-F.1 eq-F.1 eq-F.2 eq-F.3 eq-F.4 section-F.2/same-dimension section-F.2/per-step eq-F.5
    section-F.3/advantages
    section-G.1/cost section-G.3/steps section-G.3/ensemble section-G.3/doubling
    table-7 table-8 remark-H.1
    remark-I.1 prop-I.2 eq-I.1 section-I/uniformly-good eq-I.2 eq-I.3
""".split()  # noqa: SIM905

# What the paper calls them, or what readers do. The first of each is shown.
NAMES = {
    "assumption-2.1": ["Realizability and bounded parameter space"],
    "assumption-2.2": ["Lipschitz continuity"],
    "eq-2.1": ["Bradley–Terry–Luce model"],
    "eq-4.1": ["Optimistic index"],
    "definition-3.1": ["Projected/smoothed KL", "Smoothed KL"],
    "theorem-3.2": ["PAC-Bayes via smoothing"],
    "remark-4.1": ["Initialization of particles"],
    "theorem-5.1": ["Main regret bound", "Main theorem"],
    "remark-5.2": ["On tightness of the leading term and uniformity"],
    "remark-6.3": ["On the H-dependence"],
    "definition-C.1": ["Smoothing kernel and pushforward"],
    "remark-C.2": ["Interpretation of smoothing and projected KL"],
    "definition-C.3": ["Projected/smoothed KL"],
    "theorem-C.4": ["PAC-Bayes via smoothing; full"],
    "remark-C.5": ["Connection to the main regret bound"],
    "definition-D.2": ["Eluder dimension"],
    "lemma-D.3": ["Variance–information lemma", "Variance–information"],
    "assumption-D.5": ["Blockwise Lipschitzness for LoRA layers"],
    "cor-D.6": ["Intrinsic dimension under blockwise Lipschitz LoRA"],
    "lemma-D.7": ["Cumulative squared widths"],
    "lemma-D.8": ["Information–eluder-dimension bound"],
    "lemma-D.9": ["Finite-particle approximation error"],
    "lemma-D.11": ["Finite-ensemble Monte Carlo error"],
    "section-D.4/freedman": ["Freedman's inequality", "Freedman"],
    "lemma-E.1": ["Finite-ensemble Monte Carlo error"],
    "lemma-E.2": ["Stochastic-gradient error"],
    "lemma-E.3": ["Discretization bias"],
    "prop-E.4": ["Exploration term and logarithmic regret"],
    "remark-F.1": ["MDP extension and preference feedback"],
    "eq-F.5": ["Performance difference lemma"],
    "remark-H.1": ["Empirical validation and connection to rejection sampling in RL"],
    "remark-I.1": ["On lower bounds and optimality in T"],
    "prop-I.2": [
        "Lai–Robbins",
        "Lai–Robbins bound",
        "Lai–Robbins lower bound",
        "Logarithmic lower bound in the BTL preference setting",
    ],
}

NOT_JUDGED = {
    **dict.fromkeys(_numbered("assumption", "2.1 2.2 2.3 6.1 D.5"), "It is an assumption."),
    **dict.fromkeys(
        [*_numbered("eq", "2.1 2.2 3.2 4.1 6.1 D.2 E.2"), "definition-C.1"], "It is a definition."
    ),
    "eq-2.3": "It is the formula of Assumption 2.2.",
    "definition-D.2": "It is a definition; but see definition-D.2/linear-class.",
    "remark-4.1": "It says how particles are started, and no proof uses its aside on constants.",
    "remark-6.3": "It comments on the literature.",
    "remark-F.1": "It describes the algorithm.",
    "remark-H.1": "It interprets the experiment, whose figures are judged under table-7.",
    "algorithm-1/divergence": "The divergence of a point mass from a prior with a density is "
    "infinite. We read it as notation for minus the log prior, as the line above it has.",
    "remark-5.2/literature": "That the leading term “matches known lower bounds” comments on the "
    "literature. A logarithm is unavoidable (remark-I.1), but over all instances so is √T "
    "(theorem-5.1/lower-bound).",
    "section-D.3/monotone": "The dimension of Russo and Van Roy, which Lemma D.7 uses, falls with "
    "the scale by its definition. For that of Definition D.2, see definition-D.2/monotone.",
    "section-E.2/martingale-noise": "That the increments are sub-Gaussian, with these variances, "
    "is the paper's standing assumption and its definition of vₜ and σₜ. See lemma-E.1.",
    "section-G.1/cost": "It counts the operations of the update, at a cost of order dim θ for each "
    "gradient. Scoring the candidate actions is not counted.",
}

# The paper prints these again under a second number. Each is judged, and the totals say so.
RESTATES = {
    "remark-C.2": "definition-3.1",
    "definition-C.3": "definition-3.1",
    "theorem-C.4": "theorem-3.2",
    "lemma-E.1": "lemma-D.11",
    "lemma-E.2": "lemma-D.10",
    "eq-F.1": "theorem-6.2",
}

# These stand beside a number of the paper, but judge something that it does not claim.
REMARKS = [
    "prop-I.2/btl-only",
    "prop-E.4/exact-posterior",
    "theorem-D.1/at-the-start",
    "theorem-D.1/without-mixing",
    "definition-D.2/linear-class",
    "definition-D.2/monotone",
    "lemma-D.10/logarithmic",
    "lemma-D.11/bias",
    "table-7/noise",
    "table-8/noise",
]

# The main results, and what is true of each. Their verdicts are computed like any other.
HEADLINES = {
    "theorem-5.1": "Regret is not logarithmic for all instances: every learner pays √T on one.",
    "theorem-5.1/ole": "OLE, retuned, has regret of order Σ ln T/Δ.",
    "theorem-5.1/linear": "With contexts and linear rewards, of order d·√T·ln T.",
    "theorem-5.1/penalised": "With a KL penalty, of order ln M for any M functions.",
    "lemma-D.3": "Information is at least 2σ′(1)² times the logit's variance.",
    "lemma-D.3/sharp": "The best constants are σ′(1)/2 and 1/8.",
    "theorem-3.2/closed-form": "The closed form bounds the smoothed KL, to within ln N.",
    "theorem-3.2/repaired": "The PAC-Bayes bound holds with its smoothing term doubled.",
    "prop-I.2": "A uniformly good learner pays Σ Δ/kl times ln T.",
    "prop-I.2/known-baseline": "One that knows the baseline, as OLE does, pays for the other arms.",
}

JUDGED_BY = {name: claim.id for claim in CLAIMS.values() for name in (claim.id, *claim.covers)}
OWN_STATEMENTS = list(dict.fromkeys(JUDGED_BY[name] for name in ITEMS if name not in NOT_JUDGED))
