"""The state of an unfinished training, as a file in the cache."""

from collections.abc import Mapping
from contextlib import suppress

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from ..errors import FramelexError
from ..files.cache import get_cache_path
from ..files.streams import write_atomically
from ..progress import Reporter


class CheckpointFile:
    """A `TensorStore` for the training that `checksum` identifies."""

    def __init__(self, checksum: str, reporter: Reporter) -> None:
        self.path = get_cache_path(f"annotator-{checksum}.safetensors")
        self._reporter = reporter
        self._has_failed = False

    def load(self) -> dict[str, Tensor]:
        with suppress(OSError, SafetensorError):
            return dict(load(self.path.read_bytes()))
        return {}

    def save(self, tensors: Mapping[str, Tensor]) -> None:
        """Replace the file. Training continues if the cache cannot be written."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with write_atomically(self.path, force=True) as draft:
                draft.write_bytes(save({name: tensor.cpu() for name, tensor in tensors.items()}))
        except (OSError, FramelexError) as error:
            if not self._has_failed:
                self._reporter.note(f"Cannot save a checkpoint, so training cannot resume: {error}")
            self._has_failed = True

    def delete(self) -> None:
        with suppress(OSError):
            self.path.unlink()
