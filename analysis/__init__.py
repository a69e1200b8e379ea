"""The science: proteins in, typed results out, no I/O."""
