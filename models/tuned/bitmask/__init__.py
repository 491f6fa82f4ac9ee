"""Row-order search on bit masks."""
