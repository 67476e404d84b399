"""The claims in Coq: the sources, their audit and its record, and the prover's exports."""
