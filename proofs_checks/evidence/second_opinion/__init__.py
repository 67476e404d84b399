"""A second opinion on each verdict, from trying the statement on instances.

It shares nothing with the kernel: it imports none of its code, only reads SymPy's trees, and
computes in fractions and mpmath's intervals where the kernel has Arb and Z3. It proves nothing.
Its one power is to object, which leaves a claim open.
"""
