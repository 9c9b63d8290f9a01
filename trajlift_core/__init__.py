"""The maths of TrajLift: heat diffusion on a graph of words, lengthened by the pause after each word.

The modules in this folder are the method, in the order in which to read them: `hierarchy`, `graph`, `kernel`,
`diffusion`, `bands`, `lift`, `fusion` and `suggestion`. `similarities` and `network` give a graph its
distances, and `communities` finds groups in one. The folders hold what is built around the method.

__init__.pyi lists the public names. Each is loaded on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
