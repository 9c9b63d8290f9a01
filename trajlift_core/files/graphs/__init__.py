"""Reads a graph of words from similarities or word vectors. Start at `reading.read_graph`."""
