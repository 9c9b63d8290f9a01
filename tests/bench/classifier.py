"""The cost of the lift in training the `paper` model on st-xor-wh, and of a refit of the probe.

The real training loop passes over 320 training walks on one thread, in turn with the same model on a dense
N × N eigenbasis, which is first checked to give the same logits. Each keeps its least CPU time of seven.

The profile then runs that loop with a stopwatch around the lift: forwards, from the words to the normalised
blocks Z_s, and backwards, from the blocks' gradients to those of τ and γ. Its share is the median of seven.

The target is met if a pass takes at most half as long as the dense one, or else if the share is under 20%.
"""

import importlib.util
import time
from functools import partial

import numpy as np

from tests.bench.report import Row, warn
from tests.oracle import Dense
from trajlift_core import TrajLift
from trajlift_core.classifier import probe, st_xor

BATCH_SIZE = 16  # the number of walks in one of the training loop's batches


def least_times(jobs, rounds):
    """Run the functions in turn, and give the least CPU time of each."""

    def once(job):
        start = time.process_time()
        job()
        return time.process_time() - start

    return np.min([[once(job) for job in jobs] for _ in range(rounds)], axis=0)


def dense_classifier(lift):
    """The same model, which diffuses heat with the N × N matrix of the Laplacian's eigenvectors."""
    import torch

    from trajlift_core.classifier.nn import Classifier

    laplacian = Dense(lift.hierarchy.to_tree(), lift.rho).laplacian
    values, vectors = (torch.tensor(part, dtype=torch.float32) for part in np.linalg.eigh(laplacian))

    class DenseClassifier(Classifier):
        def forward(self, words, pauses, lengths):
            mask = torch.arange(words.shape[1]) < lengths[:, None]
            phi = pauses[mask].float().nan_to_num(0.0).clamp(max=lift.cap).log1p()[:, None]
            rows, blocks = vectors[words[mask]], []
            for tau, gamma in zip(self.lift.scale_times, self.lift.gammas, strict=True):
                base = rows * (-tau * values).exp()
                change = base * (-tau * gamma * phi * values).expm1()
                both = torch.stack([base + change, change], dim=1) @ vectors.T
                blocks.append(torch.nn.functional.layer_norm(both, values.shape).flatten(1))
            fused = blocks[0]
            for gate, block in zip(self.gates, blocks[1:], strict=True):
                fused = torch.addcmul(fused, gate(fused).sigmoid_(), block)
            return self.reader(self.project(fused), mask)

    return DenseClassifier(lift)


def lift_share(network, run_epoch, batch_count, rounds):
    """The share of an epoch's CPU time that is spent in the lift.

    The clock is read four times in each batch: before and after the lift's forward pass, and before and after
    its backward pass. Autograd runs in reverse order of creation, so the lift's backward steps come last,
    with nothing else between them.
    """
    readings = []
    compact, blocks = network.lift._compact, network._blocks

    def read_clock(_=None):
        readings.append(time.process_time())

    def timed_compact(*arguments):
        read_clock()
        return compact(*arguments)

    def timed_blocks(lifted):
        outputs = blocks(lifted)
        read_clock()
        outputs[-1].grad_fn.register_prehook(read_clock)
        return outputs

    network.lift._compact, network._blocks = timed_compact, timed_blocks
    network.lift.raw_times.register_post_accumulate_grad_hook(read_clock)
    shares = []
    for _ in range(rounds):
        readings.clear()
        start = time.process_time()
        run_epoch()
        epoch_seconds = time.process_time() - start
        starts_and_ends = np.reshape(readings, (2 * batch_count, 2))
        shares.append(np.diff(starts_and_ends).sum() / epoch_seconds)
    return float(np.median(shares))


def training_rows(walk_count, rounds):
    import torch

    from trajlift_core.classifier._training import examples, fit, seeded
    from trajlift_core.classifier.nn import Classifier

    walks = st_xor("st-xor-wh")
    train = examples(walks).take(slice(walk_count))
    lift = TrajLift(walks.hierarchy).fit([train.sequences.pauses])
    words, pauses, lengths = map(torch.from_numpy, train.sequences)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with seeded(0):
            ours, dense = Classifier(lift).eval(), dense_classifier(lift).eval()
            dense.load_state_dict(ours.state_dict())
            torch.testing.assert_close(
                ours(words, pauses, lengths), dense(words, pauses, lengths), atol=1e-4, rtol=0
            )
            our_pass = partial(fit, ours, train, None, epochs=1)
            dense_pass = partial(fit, dense, train, None, epochs=1)
            our_seconds, dense_seconds = least_times([our_pass, dense_pass], rounds)
            share = lift_share(ours, our_pass, walk_count // BATCH_SIZE, rounds)
    finally:
        torch.set_num_threads(threads)
    # Either target is enough, so only one of the two rows carries its target.
    halved = our_seconds <= dense_seconds / 2
    epoch_seconds = our_seconds * walks.train.stop / walk_count
    return [
        Row(
            "st-xor-wh epoch, against a dense eigenbasis",
            our_seconds / dense_seconds,
            "x",
            at_most=0.5 if halved else None,
            detail=f"{epoch_seconds:.2f} s an epoch",
        ),
        Row("the lift's share of an st-xor-wh epoch", 100 * share, "%", at_most=None if halved else 20),
    ]


def run(tiny=False):
    walk_count, rounds = (BATCH_SIZE, 1) if tiny else (320, 7)
    (refit_seconds,) = least_times([lambda: probe("st-xor-wh")], rounds)
    if importlib.util.find_spec("torch"):
        yield from training_rows(walk_count, rounds)
    else:
        warn("PyTorch is absent, so training is not timed: run make train-extra.")
    yield Row("probe refit on st-xor-wh", 1000 * refit_seconds, "ms", at_most=1000)
