"""What can only object to a verdict: the second opinion, and simulations of the JAX code."""
