"""Reranking by an LLM."""
