"""The options that set the method, shared by the subcommands."""

import argparse
import dataclasses

import trajlift_core as tl
from trajlift_core import defaults


def add_scale_arguments(parser: argparse.ArgumentParser, *, times: bool = True) -> None:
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


def lift_settings(args: argparse.Namespace, hierarchy: tl.Hierarchy) -> tl.Settings:
    """The settings to use. An option overrides the settings file, which overrides the defaults."""
    options = {name: getattr(args, name, None) for name in ("rho", "scale_times", "p90")}
    given = {name: value for name, value in options.items() if value is not None}
    return dataclasses.replace(args.settings or tl.Settings(hierarchy), **given)


def settings_text(lift: tl.TrajLift) -> str:
    times = ", ".join(f"{time:.6g}" for time in lift.scale_times)
    return f"rho {lift.rho:g}; p90 {lift.p90:.6g} s; scale times {times}"
