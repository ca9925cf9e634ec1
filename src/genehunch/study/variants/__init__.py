"""The term of a family's variants. Its VCF is given as the candidates, so it has no option here."""
