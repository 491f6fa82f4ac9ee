"""This file runs first, and so fills Numba's cache for all the others."""

import pkgutil
from importlib import import_module

import pytest
from numba.core.dispatcher import Dispatcher

from queenslab.models import tuned


@pytest.mark.slow
def test_every_kernel_compiles_at_import_and_so_never_on_the_clock():
    found = pkgutil.walk_packages(tuned.__path__, f"{tuned.__name__}.")
    values = [value for each in found for value in vars(import_module(each.name)).values()]
    kernels = [x for x in values if isinstance(x, Dispatcher) and x.targetoptions.get("nogil")]
    assert len(kernels) > 10 and all(kernel.signatures for kernel in kernels)
