"""What new, open, fixed and lapsed mean: findings and decisions from release to release. No I/O."""
