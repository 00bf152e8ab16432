"""The user's IDF: read, stripped, upgraded, given genes and rigged."""
