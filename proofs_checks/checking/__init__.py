"""One pass over claims, and the report that everything downstream reads."""
