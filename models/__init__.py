"""Trained models: built from stored releases, and cached beside the database."""
