"""The TrajLift classifier, and the LSTM + Time2Vec baseline that it is compared with."""

from ..common.checks import whole
from ..lift import TrajLift
from ._layer import Compact, HeatLift, real_words
from ._linear import standardiser
from ._torch import Tensor, nn, torch
from .configuration import DROPOUT, HIDDEN, LAYERS, PAPER, Configuration, check_gates

_FLOAT32_ROUNDING = 1e-4


class Reader(nn.Module):
    """A two-layer LSTM and a linear head. An empty sequence gets the head's bias."""

    def __init__(self, width: int, classes: int, *, mean: bool, dtype: torch.dtype | None = None) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, HIDDEN, LAYERS, batch_first=True, dropout=DROPOUT, dtype=dtype)
        self.head = nn.Linear(HIDDEN, whole("classes", classes, least=2), dtype=dtype)
        self.mean = mean

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """Logits (B, C), from the inputs (T, width) of the real words in a (B, K) mask."""
        if not len(inputs):
            return self.head(inputs.new_zeros(len(mask), HIDDEN))
        lengths = mask.sum(dim=1, keepdim=True)
        mask = mask[:, : int(lengths.max())]
        # The LSTM runs forwards only, so what follows a sequence cannot reach the outputs that are read.
        outputs, _ = self.lstm(inputs.new_zeros(*mask.shape, inputs.shape[1]).index_put((mask,), inputs))
        weights = mask / lengths.clamp(min=1).to(outputs.dtype) if self.mean else _last(mask)
        return self.head((outputs * weights[..., None]).sum(dim=1))


class Classifier(nn.Module):
    """The TrajLift classifier: lift, normalise, fuse through gates, project, and read with an LSTM.

    With ``constant_residual`` or ``step_inputs`` in the configuration, call `calibrate` before training.

    Args:
        lift: Gives the hierarchy, ρ, the cap, and the τ and γ to start from.
        classes: The number of classes.
        configuration: The classifier's design.
        dtype: The type of the weights. By default PyTorch's own.

    Attributes:
        residual_factor: (S,). With ``constant_residual``, the factor by which Δz is scaled.
        step_mean: (2, S). With ``step_inputs``, the means of the steps' cosines and of their ‖Δz‖.
        step_factor: (2, S). The factors that give those inputs a standard deviation of 1.
    """

    residual_factor: Tensor
    step_mean: Tensor
    step_factor: Tensor

    def __init__(
        self,
        lift: TrajLift,
        classes: int = 2,
        *,
        configuration: Configuration = PAPER,
        dtype: torch.dtype | None = None,
    ) -> None:
        super().__init__()
        scales, width = len(lift.scale_times), 2 * len(lift.hierarchy)
        check_gates(len(lift.hierarchy), scales)
        self.configuration = configuration
        self.lift = HeatLift(lift, bound_gamma=configuration.bound_gamma, dtype=dtype)
        self.gates = nn.ModuleList(
            nn.Linear(width, width, bias=False, dtype=dtype) for _ in range(scales - 1)
        )
        self.project = nn.Linear(width, configuration.projection, dtype=dtype)
        inputs = configuration.projection + (2 * scales if configuration.step_inputs else 0)
        self.reader = Reader(inputs, classes, mean=configuration.mean_readout, dtype=dtype)
        if configuration.affine:
            self.gain = nn.Parameter(torch.ones(scales, width, dtype=dtype))
            self.shift = nn.Parameter(torch.zeros(scales, width, dtype=dtype))
        if configuration.constant_residual:
            self.register_buffer("residual_factor", torch.ones(scales, dtype=dtype))
        if configuration.step_inputs:
            self.register_buffer("step_mean", torch.zeros(2, scales, dtype=dtype))
            self.register_buffer("step_factor", torch.ones(2, scales, dtype=dtype))

    def forward(self, words: Tensor, pauses: Tensor, lengths: Tensor | None = None) -> Tensor:
        """Classify a padded batch of B sequences.

        Args:
            words, pauses, lengths: As for `HeatLift.forward`.

        Returns:
            The logits, shaped (B, classes).
        """
        mask = real_words(words, pauses, lengths, len(self.lift.group))
        lifted = self.lift._compact(words[mask], pauses[mask])
        fused, *coarser = self._blocks(lifted)
        for gate, block in zip(self.gates, coarser, strict=True):
            fused = torch.addcmul(fused, (gate.get_parameter("weight") @ fused).sigmoid_(), block)
        inputs = self.project(fused.T)
        if self.configuration.step_inputs:
            steps = (self._steps(lifted) - self.step_mean) * self.step_factor
            inputs = torch.cat([inputs, (steps * _defined(pauses, mask)[..., None]).flatten(1)], dim=1)
        return self.reader(inputs, mask)

    @torch.no_grad()
    def calibrate(self, words: Tensor, pauses: Tensor, lengths: Tensor | None = None) -> None:
        """Set ``residual_factor``, ``step_mean`` and ``step_factor``, where the configuration has them.

        Afterwards Δz has a mean square of 1 on these sequences, and the step inputs are standardised.

        Args:
            words, pauses, lengths: The training sequences, as for `HeatLift.forward`.
        """
        mask = real_words(words, pauses, lengths, len(self.lift.group))
        if not (self.configuration.constant_residual or self.configuration.step_inputs):
            return
        parts = zip(words.split(256), pauses.split(256), mask.split(256), strict=True)
        steps = torch.cat([self._steps(self.lift._compact(w[m], p[m])) for w, p, m in parts])
        defined = _defined(pauses, mask)
        if self.configuration.constant_residual:
            size = (steps[defined[:, 1], 1].square().mean(dim=0) / len(self.lift.group)).sqrt()
            self.residual_factor.copy_(torch.where(size > 0, 1 / size, 1.0))
        if self.configuration.step_inputs:
            for k in range(2):  # the cosine, and then ‖Δz‖
                mean, factor = standardiser(steps[defined[:, k], k].cpu().double().numpy(), _FLOAT32_ROUNDING)
                self.step_mean[k], self.step_factor[k] = torch.tensor(mean), torch.tensor(factor)

    def _blocks(self, x: Compact) -> list[Tensor]:
        """Z_s for each scale, (2N, T)."""
        mean, factor = self.lift._layer_norm(x)
        if self.configuration.constant_residual:
            mean = mean * mean.new_tensor([[1], [0]])
            factor = torch.stack(
                [factor[:, 0], self.residual_factor[:, None].expand(-1, len(x.words))], dim=1
            )
        blocks = self.lift._spread(
            Compact(x.words, x.shared * factor[:, :, None], x.own * factor), mean * factor
        )
        if self.configuration.affine:
            return [block * self.gain[s, :, None] + self.shift[s, :, None] for s, block in enumerate(blocks)]
        return blocks

    def _steps(self, x: Compact) -> Tensor:
        """a_k and b_k, (T, 2, S). A sequence's last a is against an unrelated word, and must be masked."""
        base = Compact(x.words, -x.shared.diff(dim=1), -x.own.diff(dim=1))
        lengths = self.lift._dot(base, base).sqrt()
        following = Compact(*(part.roll(-1, -1) for part in base))
        a = self.lift._dot(base, following) / (lengths * lengths.roll(-1, -1))
        # The floor keeps the root's gradient finite at Δz = 0.
        b = self.lift._dot(x, x)[:, 1:].clamp(min=torch.finfo(a.dtype).tiny).sqrt()
        return torch.cat([a, b], dim=1).permute(2, 1, 0)


class Baseline(nn.Module):
    """An LSTM on an 8-wide word embedding and a 4-wide Time2Vec of the pause: one line and three sines."""

    def __init__(self, vocabulary: int, classes: int = 2) -> None:
        super().__init__()
        self.embedding, self.time = nn.Embedding(vocabulary, 8), nn.Linear(1, 4)
        self.reader = Reader(12, classes, mean=False)

    def forward(self, words: Tensor, pauses: Tensor, lengths: Tensor | None = None) -> Tensor:
        mask = real_words(words, pauses, lengths, self.embedding.num_embeddings)
        time = self.time(pauses[mask].to(self.time.weight.dtype).nan_to_num(0.0)[:, None])
        return self.reader(
            torch.cat([self.embedding(words[mask]), time[:, :1], time[:, 1:].sin()], dim=1), mask
        )


def _last(mask: Tensor) -> Tensor:
    """True at the last real word of each row."""
    return mask & ~nn.functional.pad(mask, (0, 1))[:, 1:]


def _defined(pauses: Tensor, mask: Tensor) -> Tensor:
    """(T, 2): whether each real word has a next word for a, and a known pause for b."""
    return torch.stack([~_last(mask)[mask], ~pauses[mask].isnan()], dim=1)
