"""Every key of the state is declared here, in the module for its subject, and nowhere else.

../key.py explains the fields of a declaration, and docs/development.md shows how to add a key. A key's
annotation is the type that the state holds. A key can also be assigned the text that a link has for it.

Some keys change what others mean, so those with a lower ``order`` are assigned first:

    1–3  hierarchy, classifier, recalls      6–7  graph, moved, also, recorded      10–11  position, pauses
    4–5  list, step                          8–9  scales, sequence                  20     most others

``precedence`` is param's own, and only places a key's control among the others.
"""
