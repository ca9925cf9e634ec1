"""From a VCF and a pedigree to each family's variants, and the inheritance that they fit."""
