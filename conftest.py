"""Doctests import every module of the core, so leave out those that need PyTorch where it is absent."""

from importlib.util import find_spec

_NEED_TORCH = ("_benchmark", "_layer", "_networks", "_study", "_torch", "_training", "nn")

collect_ignore = [] if find_spec("torch") else [f"trajlift_core/classifier/{name}.py" for name in _NEED_TORCH]
