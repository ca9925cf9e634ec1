"""The twelve methods that the GCNGP paper is compared with, a module each."""
