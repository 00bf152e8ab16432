"""Genes that zec works out from the model: `auto`, and the families that users switch on by name."""
