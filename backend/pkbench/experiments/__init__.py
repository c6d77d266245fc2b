"""Experiments: submitting, listing, following and recovering them."""
