"""The cost of the lift in training the `paper` model on st-xor-wh, and of a refit of the probe.

The real training loop passes over 320 training walks on one thread, in turn with the same model on a dense
N × N eigenbasis, which is first checked to give the same logits. Each keeps its least CPU time of seven.

The profile then runs that loop with a stopwatch around the lift: forwards, from the words to the normalised
blocks Z_s, and backwards, from the blocks' gradients to those of τ and γ. Its share is the median of seven.

The target is met if a pass takes at most half as long as the dense one, or else if the share is under 20%.
"""

import time
from functools import partial

import numpy as np

from tests.bench.report import Row
from tests.oracle import Dense
from trajlift_core import TrajLift
from trajlift_core.classifier import probe, st_xor

WALKS, ROUNDS = 320, 7


def least_times(*jobs):
    def once(job):
        start = time.process_time()
        job()
        return time.process_time() - start

    return np.min([[once(job) for job in jobs] for _ in range(ROUNDS)], axis=0)


def dense_classifier(lift):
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


def lift_share(network, epoch):
    """Autograd runs in reverse order of creation, so the lift's backward steps come last, together."""
    marks, compact, blocks = [], network.lift._compact, network._blocks

    def mark(_=None):
        marks.append(time.process_time())

    def timed_compact(*arguments):
        mark()
        return compact(*arguments)

    def timed_blocks(lifted):
        made = blocks(lifted)
        mark()
        made[-1].grad_fn.register_prehook(mark)
        return made

    network.lift._compact, network._blocks = timed_compact, timed_blocks
    network.lift.raw_times.register_post_accumulate_grad_hook(mark)
    shares = []
    for _ in range(ROUNDS):
        marks.clear()
        start = time.process_time()
        epoch()
        shares.append(np.diff(np.reshape(marks, (2 * WALKS // 16, 2))).sum() / (time.process_time() - start))
    return float(np.median(shares))


def training_rows():
    import torch

    from trajlift_core.classifier._training import examples, fit, seeded
    from trajlift_core.classifier.nn import Classifier

    walks = st_xor("st-xor-wh")
    train = examples(walks).take(slice(WALKS))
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
            whole, with_dense = least_times(
                *(partial(fit, one, train, None, epochs=1) for one in (ours, dense))
            )
            share = lift_share(ours, partial(fit, ours, train, None, epochs=1))
    finally:
        torch.set_num_threads(threads)
    halved, epoch = whole <= with_dense / 2, whole * walks.train.stop / WALKS
    return [
        Row(
            "st-xor-wh epoch, against a dense eigenbasis",
            whole / with_dense,
            "×",
            at_most=0.5 if halved else None,
            detail=f"{epoch:.2f} s an epoch",
        ),
        Row("the lift's share of an st-xor-wh epoch", 100 * share, "%", at_most=None if halved else 20),
    ]


def run() -> list[Row]:
    (refit,) = least_times(lambda: probe("st-xor-wh"))
    return [*training_rows(), Row("probe refit on st-xor-wh", 1000 * refit, "ms", at_most=1000)]
