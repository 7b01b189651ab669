"""Benchmark runs and their metrics."""
