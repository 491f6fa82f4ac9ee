"""From records to scores and statistics."""
