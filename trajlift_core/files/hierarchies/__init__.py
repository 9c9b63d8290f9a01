"""Reads a list of words and their groups. Start at `reading.read_hierarchy`.

`hierarchy_columns` chooses the columns, `hierarchy_layouts` gives a wide table a row per word,
`hierarchy_checks` looks for signs of another layout, and `assembly` builds the tree.
"""
