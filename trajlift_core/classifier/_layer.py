"""The lift as a PyTorch module, with learnable τ and γ.

Every vector that the lift makes for word v, in category g, is a sum of the G modes u_m that are constant
on categories and of one more, orthogonal to them:

    x = Σ_m shared_m u_m + own · (e_v − 1_g / n_g)

So it is computed and measured with G + 1 numbers, and spread over the N words last of all. The T real
words of a batch lie along the last axis, so that spreading copies whole rows. On a `WordGraph`, its
blocks take the place of the categories.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._solver.spectrum import solve
from ..common.messages import InputError
from ..lift import TrajLift
from ._torch import Tensor, nn, torch
from .configuration import check_lift

_LEAST = 1e-12  # softplus never reaches 0, so a τ or γ of 0 starts here
_BOUNDED_START = 0.9  # a bounded γ starts at this share of its bound, where it still has a gradient
_PAUSE_CURVES = {"log": torch.log1p, "sqrt": torch.sqrt, "linear": torch.positive}  # as in lift.py


class Compact(NamedTuple):
    """Vectors for T words as ``shared`` and ``own`` above. Axis 0 is the scale, and axis 1 is z_mod, Δz."""

    words: Tensor  # (T,)
    shared: Tensor  # (S, 2, G, T)
    own: Tensor  # (S, 2, T)


class HeatLift(nn.Module):
    """`TrajLift` as a PyTorch module for padded batches. It learns the τ and γ of each scale.

    Args:
        lift: Gives the graph, ρ, φ, the cap, and the τ and γ to start from. Its φ must be one of the named
            curves.
        bound_gamma: Keep each γ under the given lift's γ, in place of only keeping it positive.
        dtype: Give ``torch.float64`` here for full precision: ``.double()`` keeps the earlier rounding.

    Attributes:
        group: (N,). The number of each word's category, or of its block on a `WordGraph`.
        sizes: (G,). The number of words in each category.
        modes: (G, G). The eigenvectors of L that are constant on categories, one in each column.
        values: (G,). Their eigenvalues.
        inner: (G,). The eigenvalue of the modes that tell the words of each category apart.

    Examples:
        >>> from trajlift_core import TrajLift, hkllt
        >>> layer = HeatLift(TrajLift(hkllt()))
        >>> modulated, residual = layer(torch.tensor([[12, 14]]), torch.tensor([[12.0, torch.nan]]))
        >>> [round(size, 4) for size in residual[0, 0].norm(dim=-1).tolist()]
        [0.2054, 0.2334, 0.1193]
    """

    group: Tensor
    sizes: Tensor
    modes: Tensor
    values: Tensor
    inner: Tensor

    def __init__(
        self, lift: TrajLift, *, bound_gamma: bool = False, dtype: torch.dtype | None = None
    ) -> None:
        super().__init__()
        check_lift(lift)
        self.phi = str(lift.phi_name)

        def tensor(values: ArrayLike) -> Tensor:
            return torch.tensor(np.array(values), dtype=dtype or torch.get_default_dtype())

        spectrum = solve(lift.diffusion.graph or lift.hierarchy, lift.rho)
        values, modes = spectrum.block_modes()
        group, sizes = spectrum.block_of, np.bincount(spectrum.block_of)
        for name, buffer in {
            "group": torch.tensor(group.tolist()),
            "sizes": tensor(sizes),
            "modes": tensor(modes),
            "values": tensor(values),
            "inner": tensor(spectrum.inner[spectrum.kind_of]),
        }.items():
            self.register_buffer(name, buffer, persistent=False)
        self.cap = lift.cap
        self.bound = lift.gamma if bound_gamma else None
        start = math.log(_BOUNDED_START / (1 - _BOUNDED_START)) if bound_gamma else _unsoftplus(lift.gamma)
        self.raw_times = nn.Parameter(tensor([_unsoftplus(tau) for tau in lift.scale_times]))
        self.raw_gammas = nn.Parameter(tensor([start] * len(lift.scale_times)))

    @property
    def scale_times(self) -> Tensor:
        """τ_s = softplus(β_s)."""
        return nn.functional.softplus(self.raw_times)

    @property
    def gammas(self) -> Tensor:
        """γ_s ≥ 0."""
        if self.bound is None:
            return nn.functional.softplus(self.raw_gammas)
        return self.bound * self.raw_gammas.sigmoid()

    def forward(self, words: Tensor, pauses: Tensor, lengths: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Lift a padded batch of B sequences.

        Args:
            words: (B, K). Positions in the hierarchy. The padding may hold anything.
            pauses: (B, K). The seconds after each word, or NaN.
            lengths: (B,). The number of real words in each row. By default K.

        Returns:
            The embeddings z_mod and the residuals Δz, each (B, K, S, N) and zero in the padding.
        """
        mask = real_words(words, pauses, lengths, len(self.group))
        dense = torch.stack(self._spread(self._compact(words[mask], pauses[mask]))).permute(2, 0, 1)
        padded = dense.new_zeros((*mask.shape, *dense.shape[1:])).index_put((mask,), dense)
        return padded[..., : len(self.group)], padded[..., len(self.group) :]

    def _compact(self, words: Tensor, pauses: Tensor) -> Compact:
        group, times = self.group[words], self.scale_times[:, None, None]
        phi = _PAUSE_CURVES[self.phi](pauses.to(times.dtype).nan_to_num(0.0).clamp(max=self.cap or math.inf))
        # Both are (G + 1, T): the shared modes, and then each word's own, which a singleton does not have.
        values = torch.cat([self.values[:, None].expand(-1, len(words)), self.inner[None, group]])
        start = torch.cat([self.modes[group].T, self.sizes[None, group] > 1])
        # `kernel.heat` and `kernel.change`, in tensors so that they have gradients.
        base = (-times * values).exp() * start
        change = base * (-times * self.gammas[:, None, None] * (phi * values)).expm1()
        shared, own = torch.stack([base + change, change], dim=1).split([len(self.sizes), 1], dim=2)
        return Compact(words.long(), shared, own.squeeze(2))

    def _spread(self, x: Compact, less: Tensor | None = None) -> list[Tensor]:
        """The vectors in full, as (2N, T) for each scale, with the constants ``less`` (S, 2, T) taken off."""
        by_group, group = self.modes @ x.shared.contiguous(), self.group[x.words]
        if less is not None:
            by_group = by_group - less[:, :, None]
        inside = (x.own / -self.sizes[group])[:, :, None]
        by_group = by_group.scatter_add(2, group.expand(inside.shape), inside).flatten(1, 2)
        rows = torch.cat([self.group, self.group + len(self.sizes)])
        at = torch.stack([x.words, x.words + len(self.group)])
        scales = zip(by_group, x.own, strict=True)
        return [shared.index_select(0, rows).scatter_add_(0, at, own) for shared, own in scales]

    def _dot(self, x: Compact, y: Compact) -> Tensor:
        """The inner products of corresponding vectors, (S, 2, T)."""
        first, second = self.group[x.words], self.group[y.words]
        overlap = (x.words == y.words).int() - (first == second) / self.sizes[first]
        return (x.shared * y.shared).sum(dim=2) + x.own * y.own * overlap

    def _layer_norm(self, x: Compact) -> tuple[Tensor, Tensor]:
        """The mean of each vector over the N words, and 1/√(variance + ε), each (S, 2, T)."""
        mean = (x.shared * (self.sizes @ self.modes / len(self.group))[:, None]).sum(dim=2)
        return mean, (self._dot(x, x) / len(self.group) - mean.square() + 1e-5).rsqrt()


def real_words(words: Tensor, pauses: Tensor, lengths: Tensor | None, vocabulary: int) -> Tensor:
    """Check a padded batch, and give its (B, K) mask."""
    if lengths is None:
        lengths = torch.full(words.shape[:1], words.shape[-1] if words.ndim else 0, device=words.device)
    if words.ndim != 2 or pauses.shape != words.shape or lengths.shape != words.shape[:1]:
        raise InputError(
            "words, pauses and lengths need shapes (B, K), (B, K) and (B,), not {shapes}.",
            shapes=", ".join(str(tuple(part.shape)) for part in (words, pauses, lengths)),
        )
    if lengths.is_floating_point() or ((lengths < 0) | (lengths > words.shape[1])).any():
        raise InputError("lengths must be whole numbers from 0 to {most}.", most=words.shape[1])
    mask = torch.arange(words.shape[1], device=words.device) < lengths[:, None].to(words.device)
    if words.dtype not in (torch.int32, torch.int64):
        raise InputError("words must be an int64 or int32 tensor, not {kind}.", kind=str(words.dtype))
    bad = mask & ((words < 0) | (words >= vocabulary) | (pauses < 0) | pauses.isinf())
    if bad.any():
        row, column = bad.nonzero()[0].tolist()
        raise InputError(
            "Position {at} has word {word} and pause {pause}. Words run from 0 to {last}, and a pause cannot "
            "be negative or infinite.",
            at=[row, column],
            word=int(words[row, column]),
            pause=float(pauses[row, column]),
            last=vocabulary - 1,
        )
    return mask


def _unsoftplus(value: float) -> float:
    value = max(value, _LEAST)
    return value + math.log(-math.expm1(-value))
