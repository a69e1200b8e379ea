"""One module for each step of the cycle: load, compute, save."""
