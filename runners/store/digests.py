"""Tells one version of a model file from another, so that their work is not mixed."""

from pathlib import Path
from typing import NamedTuple

from queenslab._util.codec import digest_of
from queenslab.runners.loading.files_used import files_used
from queenslab.runners.loading.functions import Function
from queenslab.runners.loading.notebooks import read_program
from queenslab.runners.loading.spec import parse_spec


class Digests(NamedTuple):
    """A built-in model has neither."""

    model_digest: str | None = None
    imports_digest: str | None = None
    """Of the modules beside the file that it imports and the programs that it names, if any."""

    def continues(self, saved: "Digests") -> bool:
        """Whether it is the saved version. The first release saved no digest of the imports."""
        return saved in (self, Digests(self.model_digest))


NO_DIGESTS = Digests()


def model_digests(model: str, function: Function | None = None) -> Digests:
    if function:
        return Digests(digest_of(function.pickled))
    file = parse_spec(model).own
    if not isinstance(file, Path):
        return NO_DIGESTS
    files = files_used(file)
    own, *imports = (digest_of(read_program(each).source) for each in files)
    return Digests(own, digest_of("".join(imports).encode()) if imports else None)
