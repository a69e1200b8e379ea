"""What the cycle and the commands do to the history: load, compute, save."""
