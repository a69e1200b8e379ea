"""Where releases come from: GPCRdb, UniProt, users' files and the bundled sample."""
