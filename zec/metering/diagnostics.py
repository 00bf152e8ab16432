"""Summaries of draws. R-hat and ESS are the split, rank-normalised ones that ArviZ also computes."""

import numpy as np
from scipy.special import ndtri

MASS = 0.95


def hdi(draws: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ends of the shortest interval that holds 95% of the draws, along the last axis."""
    ordered = np.sort(draws, axis=-1)
    inside = int(MASS * ordered.shape[-1])
    widths = ordered[..., inside:] - ordered[..., :-inside]
    # Many intervals are nearly as short as the shortest. Smoothing keeps chance from choosing among them.
    reach = widths.shape[-1] // 12
    padded = np.pad(widths, [(0, 0)] * (widths.ndim - 1) + [(reach + 1, reach)], mode="edge").cumsum(axis=-1)
    start = (padded[..., 2 * reach + 1 :] - padded[..., : -2 * reach - 1]).argmin(axis=-1)[..., None]
    ends = np.take_along_axis(ordered, np.concatenate([start, start + inside], axis=-1), axis=-1)
    return ends[..., 0], ends[..., 1]


def convergence(chains: np.ndarray) -> tuple[float, float]:
    """R-hat and the bulk effective sample size of draws shaped (chains, draws)."""
    half = chains.shape[1] // 2
    halves = np.concatenate([chains[:, :half], chains[:, -half:]])
    if not np.ptp(halves, axis=1).any():
        return np.inf, 0.0
    bulk, folded = _normal_scores(halves), _normal_scores(np.abs(halves - np.median(halves)))
    return float(np.fmax(_r_hat(bulk), _r_hat(folded))), _effective_size(bulk)


def _normal_scores(chains: np.ndarray) -> np.ndarray:
    _, inverse, counts = np.unique(chains.ravel(), return_inverse=True, return_counts=True)
    ranks = counts.cumsum() - (counts - 1) / 2
    return ndtri((ranks - 3 / 8) / (chains.size + 1 / 4))[inverse].reshape(chains.shape)


def _variances(chains: np.ndarray) -> tuple[float, float]:
    """The variance within chains, and the estimate that also counts the distance between them."""
    within = chains.var(axis=1, ddof=1).mean()
    return within, within * (1 - 1 / chains.shape[1]) + chains.mean(axis=1).var(ddof=1)


def _r_hat(chains: np.ndarray) -> float:
    within, pooled = _variances(chains)
    return float(np.sqrt(pooled / within)) if within else np.nan


def _effective_size(chains: np.ndarray) -> float:
    length = chains.shape[1]
    power = np.abs(np.fft.rfft(chains - chains.mean(axis=1, keepdims=True), 2 * length)) ** 2
    covariance = np.fft.irfft(power.mean(axis=0))[:length] / length
    within, pooled = _variances(chains)
    correlation = 1 - (within - covariance) / pooled
    correlation[0] = 1
    # Geyer's rule: sums of neighbouring lags are positive and falling until noise takes over.
    pairs = np.minimum.accumulate(correlation[: length // 2 * 2].reshape(-1, 2).sum(axis=1)).clip(0)
    return float(chains.size / max(2 * pairs.sum() - 1, 1 / np.log10(chains.size)))
