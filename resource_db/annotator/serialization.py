"""A trained model as named float16 arrays and one JSON document, and back."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ..progress import Reporter
from .calibration import Calibration
from .config import NetworkConfig
from .inventory import Inventory
from .model import AnnotatorModel
from .network import AnnotatorNetwork, LabelSets
from .text_vectors import encode_inventory, select_text_vectors
from .training import select_device

METADATA_ARRAY = "metadata"
TEXT_VECTOR_ARRAY = "text_vectors"
WEIGHT_PREFIX = "weights/"


def export_arrays(model: AnnotatorModel) -> dict[str, NDArray[Any]]:
    """Return all of `model` but the encoder's frozen weights. The metadata is UTF-8 JSON."""
    network = model.network
    embeddings = network.get_feature_embeddings()
    vector_keys = sorted(model.text_vectors)
    metadata = {
        "network": asdict(network.config),
        "labels": network.labels._asdict(),
        "features": {name: list(embedding.indexes) for name, embedding in embeddings.items()},
        "text_vector_keys": vector_keys,
        "unit_counts": model.unit_counts,
        "calibration": asdict(model.calibration),
    }
    arrays = {
        WEIGHT_PREFIX + name: parameter.detach().half().cpu().numpy()
        for name, parameter in network.get_tuned_parameters().items()
    }
    arrays[TEXT_VECTOR_ARRAY] = torch.stack(
        [model.text_vectors[key] for key in vector_keys]
    ).numpy()
    arrays[METADATA_ARRAY] = np.frombuffer(json.dumps(metadata).encode(), np.uint8)
    return arrays


def restore_model(
    arrays: Mapping[str, NDArray[Any]],
    tokenizer: Any,
    encoder: Any,
    inventory: Inventory,
    reporter: Reporter,
) -> AnnotatorModel:
    """Return the model of `arrays` for `inventory`, which may have frames that training lacked.

    `encoder` is the untuned one that training started from. The model takes ownership of it.
    """
    metadata = json.loads(arrays[METADATA_ARRAY].tobytes())
    rows = torch.tensor(arrays[TEXT_VECTOR_ARRAY])
    stored_vectors = dict(zip(metadata["text_vector_keys"], rows, strict=True))
    encoder.to(select_device())
    vectors = encode_inventory(tokenizer, encoder, inventory, stored_vectors, (), reporter)
    network = AnnotatorNetwork(
        encoder, NetworkConfig(**metadata["network"]), LabelSets(**metadata["labels"])
    )
    for name, embedding in network.get_feature_embeddings().items():
        embedding.add_features(metadata["features"][name])
    for name, parameter in network.get_tuned_parameters().items():
        parameter.data.copy_(torch.tensor(arrays[WEIGHT_PREFIX + name]))
    network.to(select_device()).eval()
    network.set_inventory(inventory, select_text_vectors(inventory, vectors))
    calibration = Calibration(**metadata["calibration"])
    return AnnotatorModel(network, tokenizer, vectors, metadata["unit_counts"], calibration)
