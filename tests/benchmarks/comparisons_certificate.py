"""How often the certificate covers the exact risk, and how much data it needs to beat a coin.

Usage: python tests/benchmarks/comparisons_certificate.py
"""

import numpy as np
from scipy import special

from ole.comparisons.certificate import PRIOR_SD, certify_particles, clipped_risk
from ole.comparisons.hamiltonian import PARTICLES
from ole.comparisons.posterior import sample_posterior
from ole.comparisons.tally import Tally

generator = np.random.default_rng(0)


def simulate(items, rows):
    """The tallies of a file with uniform pairs, and of the whole population."""
    scores = generator.normal(size=items)
    names, (first, second) = list(map(str, range(items))), np.triu_indices(items, 1)
    chance = special.expit(scores[first] - scores[second])
    games = generator.multinomial(rows, np.full(len(first), 1 / len(first)))
    wins, seen = generator.binomial(games, chance), games > 0
    sample = Tally(names, first[seen], second[seen], 1.0 * wins[seen], 1.0 * games[seen])
    return sample, Tally(names, first, second, chance, np.ones(len(first)))


def certificate_coverage(items, rows, files):
    figures = []
    for seed in range(files):
        tally, population = simulate(items, rows)
        particles = sample_posterior(tally, PRIOR_SD, seed, 4).draws[-PARTICLES:]
        result = certify_particles(tally, particles, 0.05, None)
        risk = clipped_risk(population, particles, result["logit_bound"])
        figures.append((risk, result["bound"], result["pac_bayes_kl"]["bound"]))
    risk, bound, classical = np.transpose(figures)
    print(
        f"{items} items, {rows:,} rows: covered {(risk <= bound).sum()} of {files}; medians: risk "
        f"{np.median(risk):.3f}, bound {np.median(bound):.3f}, kl {np.median(classical):.3f}; "
        f"beats a coin in {(bound < np.log(2)).sum()}",
        flush=True,
    )


if __name__ == "__main__":
    for items, sizes in {8: (300, 3000, 10_000, 30_000), 60: (10**4, 10**5, 10**6)}.items():
        for rows in sizes:
            certificate_coverage(items, rows, 40)
    certificate_coverage(200, 10**6, 10)
