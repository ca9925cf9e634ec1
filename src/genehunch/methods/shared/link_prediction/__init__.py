"""The torch models that predict gene-disease links. Import them from `fit`: they load torch."""
