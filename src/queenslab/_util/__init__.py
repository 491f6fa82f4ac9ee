"""Text, JSON, saving files and stable random numbers. Nothing here knows of queens."""
