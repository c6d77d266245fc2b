"""Measurements behind docs/performance.md. Each runs a real installation: python -m benchmarks.NAME"""
