"""Short names for a folder's models. They lie beside the records, so that they can change."""

import json
from collections.abc import Mapping
from pathlib import Path

from queenslab._util.checksums import ChecksumList
from queenslab._util.codec import from_json
from queenslab._util.saving import Origin, tell, write_bytes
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
    """A suite's labels replace those of an earlier run, but never one that the user has edited."""
    if not labels:
        return
    path = folder / LABELS_FILE
    checksums = ChecksumList(folder, "labels")
    held = read_labels(folder)
    has_only_these = held.items() <= labels.items()
    if has_only_these or checksums.origin_of(path) is Origin.COMMAND:
        content = _as_bytes({**held, **labels})
        checksums.add({path: content}, lambda _: Origin.COMMAND)
        write_bytes(path, content)
        return
    differing = [model for model in labels if model in held and held[model] != labels[model]]
    if differing:
        tell(f"{path} may have been edited, so it keeps its own label for {', '.join(differing)}")
    if labels.keys() - held.keys():
        write_bytes(path, _as_bytes({**labels, **held}))


def _as_bytes(labels: Mapping[str, str]) -> bytes:
    return f"{json.dumps(labels, indent=2)}\n".encode()
