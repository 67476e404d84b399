"""An answer of the prover as a Coq file that stands alone."""
