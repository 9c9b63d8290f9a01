"""A visitor's own files, and the files that they download."""
