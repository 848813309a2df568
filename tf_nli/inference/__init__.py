"""Running a saved model fast. No other package knows which runtime does it."""
