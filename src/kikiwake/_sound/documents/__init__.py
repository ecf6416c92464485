"""Documents: what in a file is speech, and how to change that and nothing else."""
