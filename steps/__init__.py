"""The analyses of the cycle, one module each."""
