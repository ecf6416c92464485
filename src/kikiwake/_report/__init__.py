"""Runs and audits as one HTML file."""
