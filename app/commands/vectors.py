"""``trajlift vectors``: write heat embeddings as word2vec text, or for the Embedding Projector."""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import trajlift_core as tl
from trajlift_core.common.defaults import scale_names
from trajlift_core.files.graphs.reading import VECTOR_SUFFIXES
from trajlift_core.vectors import WordVectors, cosines_kept, heat_vectors, write_projector, write_word2vec

from . import _reading, _study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _study.add_arguments(parser, "rho")
    add = parser.add_argument
    add(
        "--tau",
        required=True,
        metavar="T",
        help="the diffusion time: a number, or a scale's name such as meso",
    )
    add(
        "--dimensions",
        type=int,
        metavar="K",
        help="the width of the vectors, made from the K slowest modes (default: one for each word)",
    )
    add(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="word2vec text; or NAME.tsv, which writes it and NAME.metadata.tsv for the Embedding Projector",
    )
    _reading.add_hierarchy_arguments(parser)


def run(args: argparse.Namespace) -> None:
    output = Path(args.output)
    metadata = str(output.with_suffix(".metadata.tsv")) if output.suffix.lower() == ".tsv" else None
    _reading.check_suffix(args.output, *VECTOR_SUFFIXES, ".txt", ".tsv")
    _reading.check_outputs(args, args.output, metadata)
    lift = _study.load(args).lift
    diffusion = lift.diffusion
    if args.phi:
        _reading.tell(["--phi changes nothing here, because these vectors use no pauses."])
    tau = _parse_tau(args.tau, lift)
    table = heat_vectors(diffusion, tau=tau, dimensions=args.dimensions)
    if metadata:
        write_projector(table, args.output, metadata, hierarchy=diffusion.hierarchy)
    else:
        write_word2vec(table, args.output)
    files = " and ".join(filter(None, (args.output, metadata)))
    settings = f"rho {diffusion.rho:g}; tau {tau:.6g}{_study.graph_text(diffusion)}"
    _reading.tell([f"Wrote {len(table):,} vectors to {files} ({settings})."])
    if args.dimensions:
        _reading.tell(_notes_on_width(table, diffusion, tau))


def _notes_on_width(table: WordVectors, diffusion: tl.Diffusion, tau: float) -> Iterator[str]:
    width, values = table.vector_size, diffusion.eigenvalues
    kept = cosines_kept(table, diffusion, tau=tau)
    correlation = "" if math.isnan(kept.correlation) else f" Their correlation is {kept.correlation:.3f}."
    yield (
        f"With {width:,} of {len(values):,} dimensions, the cosines differ from those of the full vectors by "
        f"{kept.mean_error:.3f} on average, and by {kept.largest_error:.3f} at most.{correlation}"
    )
    tied = np.flatnonzero(np.isclose(values, values[width - 1], rtol=1e-9, atol=0))
    if tied[-1] >= width:
        yield (
            f"Modes {tied[0] + 1:,} to {tied[-1] + 1:,} fade equally fast, and only some of them fit. To "
            f"treat their words alike, give --dimensions {tied[0]} or {tied[-1] + 1}."
        )


def _parse_tau(text: str, lift: tl.TrajLift) -> float:
    names = scale_names(len(lift.scale_times))
    if text.lower() in names:
        return float(lift.scale_times[names.index(text.lower())])
    try:
        return float(text)
    except ValueError:
        raise tl.InputError(
            "--tau must be a number, or one of this list's scales ({names}), not {value}.",
            names=", ".join(names),
            value=repr(text),
        ) from None
