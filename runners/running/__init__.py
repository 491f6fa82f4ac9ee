"""One job, on the child's side and on the parent's."""
