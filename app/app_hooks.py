"""What ``panel serve app`` runs once, before any visitor comes."""

import importlib
import importlib.util
import sys
from pathlib import Path

_ARGUMENTS = sys.argv[1:]  # while this file runs, those after --args


def _use_this_checkout() -> None:
    """Make this folder importable as trajlift_app, and the core beside it, whether installed or not."""
    folder = Path(__file__).resolve().parent
    for name, path in (("trajlift_core", folder.parent / "trajlift_core"), ("trajlift_app", folder)):
        spec = importlib.util.spec_from_file_location(name, path / "__init__.py")
        if name not in sys.modules and spec and spec.loader:
            sys.modules[name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules[name])


def on_server_loaded(server_context: object) -> None:
    importlib.import_module("trajlift_app.commands.serve").prepare_for_panel(_ARGUMENTS)


_use_this_checkout()
