"""Tell GPCRs from other proteins. docs/methods/screen.md describes the method."""

from typing import TYPE_CHECKING, Any

from .model import THRESHOLD, Model

if TYPE_CHECKING:
    from .training import Training, fit, train

__all__ = ["THRESHOLD", "Model", "Training", "fit", "train"]


def __getattr__(name: str) -> Any:
    """Import the training code on demand: scikit-learn takes longer to load than a proteome to screen."""
    if name not in __all__:
        raise AttributeError(name)
    from . import training

    return getattr(training, name)
