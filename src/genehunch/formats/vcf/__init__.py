"""Variant calls in VCF 4 or BCF: the header, the records, their annotations and their genotypes."""
