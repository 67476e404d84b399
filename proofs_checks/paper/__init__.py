"""The claims by topic, their notation, and the paper's inventory and numbers."""
