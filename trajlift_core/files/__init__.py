"""Readers and writers for hierarchies, recalls and results."""
