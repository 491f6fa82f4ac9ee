"""Running a job in a child process, under limits."""
