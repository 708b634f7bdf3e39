"""The training loop, and what surrounds it: teaching, pruning, export, calibration and packaging."""
