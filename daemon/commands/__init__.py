"""The commands, each a few lines over the same code that the cycle uses."""
