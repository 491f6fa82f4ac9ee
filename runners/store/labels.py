"""Short names for a folder's models. They lie beside the records, so that they can change."""

import json
from collections.abc import Mapping
from pathlib import Path

from queenslab._util.codec import from_json
from queenslab._util.saving import destination
from queenslab.errors import InputError

LABELS_FILE = "labels.json"


def read_labels(folder: Path) -> dict[str, str]:
    try:
        return from_json(dict[str, str], json.loads((folder / LABELS_FILE).read_bytes()))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{folder / LABELS_FILE} must map models to names: {error}") from None


def add_labels(folder: Path, labels: Mapping[str, str]) -> None:
    if labels:
        with destination(folder / LABELS_FILE) as stream:
            print(json.dumps({**read_labels(folder), **labels}, indent=2), file=stream)
