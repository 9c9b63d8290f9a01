"""A visitor's own files, from the moment at which they are dropped on the page until they are on show.

1. `inbox` collects the pieces in which the browser sends them.
2. `drop_zone` takes every file. `slots` guesses what each is, and `file_sorting` sorts the whole drop.
3. `loader` reads each file, and puts the data on show or keeps the file waiting. `undo` can take that back.
4. `cards` and `corrections` then let the visitor change how a file is read.

`drafts` holds a file with its reading options, and `sources` holds all the drafts of one visitor.
"""
