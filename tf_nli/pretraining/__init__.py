"""Training an encoder on text without labels, alone or mixed with NLI pairs."""
