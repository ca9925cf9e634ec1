"""A GWAS's results: lead variants, clumps, credible sets and whole summary statistics."""
