"""A GWAS's loci, and the genes around them."""
