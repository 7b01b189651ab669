"""Sememe prediction for synsets (SPBS; Qi et al., AAAI 2020). Needs the `train` extra."""
