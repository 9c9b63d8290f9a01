"""Reads a graph of words from a network, similarities, distances or vectors. Start at `reading`.

`pair_tables`, `wide_tables` and `network_formats` each turn one layout into `FilePairs`. `meaning` then
decides what their values are, and makes the graph.
"""
