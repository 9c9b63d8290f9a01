"""The method's default settings. Every function, command and link takes them from here."""

RHO = 10.0  # how much weaker an edge gets with each level climbed
R = 3.0  # the stretch of τ at δ90
PHI = "log"  # the curve φ through which a pause passes
P90 = 12.0  # δ90 in seconds, where there are no recalls to take it from
CAP = 20.0  # longer pauses count as this many seconds
