"""Outside programs and libraries that tests need."""

import os
import shutil

import pytest

from queenslab.runners.loading.spec import parse_spec


def missing(what):
    reason = f"{what} is not installed"
    if os.environ.get("QUEENSLAB_REQUIRE_TOOLS"):
        pytest.fail(f"{reason}, and QUEENSLAB_REQUIRE_TOOLS is set")
    pytest.skip(reason)


def require_program(name):
    """The program's path. Without it the test skips, or fails if QUEENSLAB_REQUIRE_TOOLS is set."""
    return shutil.which(name) or missing(name)


def require_model(model):
    if lack := parse_spec(model).missing:
        missing(f"{model}, which {lack},")
