"""What every layer uses and that is no record: errors, progress, digests and spreadsheet-safe text."""
