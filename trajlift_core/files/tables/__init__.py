"""From the bytes of any file to a `table.Table` of text cells. Every reader starts here, at `parsing`.

`delimited`, `workbook`, `transcripts` and `records` each know one family of formats, and `layout` finds the
header among the rows. `names`, `filters`, `reshaping` and `times` work on the table's columns.
"""
