"""Fitting a profile to pairs (`tune`), and a prompt to a metric (`optimize`)."""
