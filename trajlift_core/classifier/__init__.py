"""The classifier and the ST-XOR benchmark."""
