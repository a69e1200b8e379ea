"""Checking a model's arrays. They may come from a file, and compiled loops index them without checks."""

from numpy.typing import NDArray


def require_array(array: NDArray, kind: type, shape: tuple[int, ...], limit: float = 1e9) -> None:
    """Refuse another type or shape, and a value that is no number or is beyond the limit on either side."""
    if array.dtype != kind or array.shape != shape or not ((array >= -limit) & (array <= limit)).all():
        raise ValueError(f"expected {kind.__name__} of shape {shape} with values up to {limit}")
