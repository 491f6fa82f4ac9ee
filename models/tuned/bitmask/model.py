"""The backtracker's search with its three sets as bit masks, compiled with Numba.

The search is in `engine.py`. This file gives it the classic rules, and those beside it the others.
"""

from queenslab.models.tuned.bitmask.engine import Engine
from queenslab.models.tuned.bitmask.splitting import split_by_borders
from queenslab.models.tuned.compiled.partial_board import extend_classic

LEXICOGRAPHIC = True

_engine = Engine("classic", extend_classic, split_by_borders)
build, search, units, size = _engine.build, _engine.search, _engine.units, _engine.size
