"""Metrics: plain functions of (example, pred, trace=None)."""

from kikiwake.metrics._ranking import mrr, ndcg_at, recall_at

__all__ = ["mrr", "ndcg_at", "recall_at"]
