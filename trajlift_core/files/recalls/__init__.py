"""Reads recalled words and their times. Start at `reading.read_recalls`.

`folders` joins several files, and `copies` finds the recalls that two of them hold. `recall_columns` chooses
the columns, and `recall_layouts` gives a wide table a row per word. `sequences` groups the rows, and
`id_checks` checks that grouping. `recall_warnings` and `report` tell the user what happened.
"""
