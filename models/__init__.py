"""One file per approach, the registry, and the tasks built on them."""
