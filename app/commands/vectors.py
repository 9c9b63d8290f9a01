"""``trajlift vectors``: write heat embeddings as word2vec text, or for the Embedding Projector."""

import argparse
from pathlib import Path

import trajlift_core as tl
from trajlift_core.scales import SCALES
from trajlift_core.vectors import heat_vectors, write_projector, write_word2vec

from . import _method, _reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _reading.add_hierarchy_arguments(parser)
    _method.add_scale_arguments(parser, times=False)
    add = parser.add_argument
    add("--tau", required=True, metavar="T", help="the diffusion time: a number, or micro, meso or macro")
    add(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="word2vec text; or NAME.tsv, which writes it and NAME.metadata.tsv for the Embedding Projector",
    )


def run(args: argparse.Namespace) -> None:
    output = Path(args.output)
    metadata = str(output.with_suffix(".metadata.tsv")) if output.suffix.lower() == ".tsv" else None
    _reading.check_outputs(args, args.output, metadata)
    diffusion = _method.load_settings(args).to_lift().diffusion
    if args.phi:
        _reading.tell(["--phi changes nothing here, because these vectors use no pauses."])
    tau = _parse_tau(args.tau, diffusion)
    table = heat_vectors(diffusion, tau=tau)
    if metadata:
        write_projector(table, args.output, metadata, hierarchy=diffusion.hierarchy)
    else:
        write_word2vec(table, args.output)
    files = " and ".join(filter(None, (args.output, metadata)))
    settings = f"rho {diffusion.rho:g}; tau {tau:.6g}{_method.graph_text(diffusion)}"
    _reading.tell([f"Wrote {len(table):,} vectors to {files} ({settings})."])


def _parse_tau(text: str, diffusion: tl.Diffusion) -> float:
    if text.lower() in SCALES:
        return float(diffusion.scale_times[SCALES.index(text.lower())])
    try:
        return float(text)
    except ValueError:
        raise tl.InputError(
            "--tau must be a number, micro, meso or macro, not {value}.", value=repr(text)
        ) from None
