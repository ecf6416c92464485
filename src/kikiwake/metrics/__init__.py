"""Metrics: plain functions of (example, pred, trace=None)."""
