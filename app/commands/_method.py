"""The options that set the method, shared by the subcommands."""

import argparse
import dataclasses

import trajlift_core as tl
from trajlift_core import defaults
from trajlift_core.pause_curves import PAUSE_CURVES

from . import _graph, _reading


def add_method_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --graph and --phi."""
    group = parser.add_argument_group("method")
    _graph.add_argument(group)
    group.add_argument(
        "--phi",
        choices=list(PAUSE_CURVES),
        help="the curve through which a pause stretches the time "
        f"(default: the settings file's, or {defaults.PHI})",
    )


def add_scale_arguments(parser: argparse.ArgumentParser, *, times: bool = True) -> None:
    """Add the options of `add_method_arguments`, --rho and, with ``times``, --scale-times."""
    add_method_arguments(parser)
    add = parser.add_argument_group("scales").add_argument
    add(
        "--rho",
        type=float,
        help=f"how much weaker an edge gets per level (default: the settings file's, or {defaults.RHO:g})",
    )
    if not times:
        return
    add(
        "--scale-times",
        type=_parse_numbers,
        metavar="TAU[,TAU]",
        help="diffusion times, finest first (default: the settings file's, or micro, meso and macro)",
    )


def _parse_numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.strip("[]").replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers with commas between them, not {text!r}") from None


def load_settings(args: argparse.Namespace) -> tl.Settings:
    """Read the hierarchy and the graph. An option overrides a settings file, which overrides the defaults."""
    hierarchy, graph = _graph.choose(args, _reading.load_hierarchy(args))
    options = {name: getattr(args, name, None) for name in ("rho", "scale_times", "p90", "phi")}
    given = {name: value for name, value in options.items() if value is not None}
    return dataclasses.replace(args.settings or tl.Settings(hierarchy), graph=graph, **given)


def settings_text(lift: tl.TrajLift) -> str:
    times = ", ".join(f"{time:.6g}" for time in lift.scale_times)
    phi = "" if lift.phi_name == defaults.PHI else f"; phi {lift.phi_name}"
    return f"rho {lift.rho:g}; p90 {lift.p90:.6g} s; scale times {times}{phi}{graph_text(lift.diffusion)}"


def graph_text(diffusion: tl.Diffusion) -> str:
    """The end of a list of settings. It is empty on a plain tree."""
    return f"; graph of {diffusion.graph.source}" if diffusion.graph else ""
