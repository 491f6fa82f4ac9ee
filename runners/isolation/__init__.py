"""Running a call in a child process, under limits."""
