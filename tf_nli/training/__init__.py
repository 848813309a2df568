"""Fitting heads and encoders."""
