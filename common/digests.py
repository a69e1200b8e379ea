"""The checksum by which sequences, records and releases are known."""

import hashlib


def digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:16]
