"""Each search of the ledger turns red when its formula is wrong."""

import pytest

from proofs_checks.authoring import Statement, le, magnitude, real
from proofs_checks.evidence.second_opinion.opinions import Allowance, on_ranges
from proofs_checks.kernel.statements import Relation
from proofs_checks.paper.ledger import CLAIMS


@pytest.mark.parametrize("name", [name for name, claim in CLAIMS.items() if claim.search])
def test_a_search_finds_a_planted_error(name):
    claim = CLAIMS[name]
    proof = claim.build()
    line = proof.statement.conclusions[-1]
    excess = (7 * magnitude(line.rhs) + 100) * (1 if ">" in line.op else -1)
    wrong = Statement(proof.statement.hypotheses, [Relation(line.lhs, line.op, excess)])
    assert on_ranges(wrong, proof.example, claim.search, 0, Allowance(tries=24)).objection


def test_a_counterexample_shrinks_to_the_edge_of_the_false_region():
    x = real("x")
    found = on_ranges(Statement([], [le(x, 3)]), {x: 0}, {x: (0, 1000)}, 0, Allowance())
    assert found.objection == "x <= 3 is false at x = 4"
