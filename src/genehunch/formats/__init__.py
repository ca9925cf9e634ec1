"""Turn a file into a table. Knows no method and no gene index."""

HUMAN = 9606
"""NCBI's number for our species."""
