"""What a result records about how it was made."""

import hashlib
from collections.abc import Sequence
from typing import Any

from genehunch.knowledge.base import Knowledge
from genehunch.knowledge.layers import fingerprint
from genehunch.methods import registry
from genehunch.methods.base import Method
from genehunch.study.base import Term
from genehunch.version import __version__


def of_data(knowledge: Knowledge) -> dict[str, Any]:
    """The package version, the data's checksum, and one for each layer that it does not cover."""
    layers = knowledge.evidence.layers
    loose = [layer for layer in layers if layer.own or not knowledge.checksum]
    return {
        "genehunch": __version__,
        "data": knowledge.name,
        "data_checksum": knowledge.checksum,
        "layers": [layer.name for layer in layers],
        "traits": sorted(knowledge.evidence.traits),
        "other_diseases": knowledge.associations.lend and len(knowledge.associations) > 0,
        "own_layer_checksums": {layer.name: fingerprint([layer]) for layer in loose},
    }


def of_method(method: Method) -> dict[str, Any]:
    """The method's name and options, and the checksum of any stored weights."""
    options = {key: _plain(value) for key, value in registry.options_of(method).items()}
    weights = {"weights_checksum": checksum} if (checksum := method.checksum()) else {}
    return {"method": method.name, "options": options} | weights


def of_terms(terms: Sequence[Term]) -> dict[str, str]:
    """A checksum of each term's values."""
    return {term.name: hashlib.sha256(term.values.tobytes()).hexdigest() for term in terms}


def _plain(value: object) -> object:
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return value if value is None or isinstance(value, int | float) else str(value)
