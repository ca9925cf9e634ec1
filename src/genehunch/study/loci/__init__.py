"""The terms of a GWAS's loci. They come with the candidates, so there is no `Study`."""
