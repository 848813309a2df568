"""What needs the whole file: groups, shares and themes."""
