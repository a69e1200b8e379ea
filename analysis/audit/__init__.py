"""Finds wrong labels among proteins. It knows label paths, and nothing of any one database."""

from .detector import audit

__all__ = ["audit"]
