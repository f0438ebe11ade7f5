"""Hashing for data splits."""

import hashlib


def compute_stable_hash(value: object) -> int:
    """Return a 64-bit hash of `str(value)` that is the same on all machines and releases."""
    return int.from_bytes(hashlib.sha256(str(value).encode()).digest()[:8])
