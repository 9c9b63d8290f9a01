"""Every key of the state is declared here, in the module for its subject, and nowhere else.

../key.py explains the fields of a declaration, and docs/development.md shows how to add a key. A key's
annotation is the type that the state holds. It also takes its text in a link.

Some keys change what others mean, so ``order`` has them assigned first: the data, the list, the tour's step,
the reader's edits, the scales, the sequence, the position and the pauses. ``precedence`` is param's own, and
only places a key's control among the others.
"""
