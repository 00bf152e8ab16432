"""How a residual depends on the ones before it.

    residual = rho × the last residual + drift × (1 − rho) × the mean of the last four weeks + surprise

Bills have only the first term. The second lets daily residuals stay on one side for weeks, as real ones do.
Over a gap, rho is raised to the power of the gap and the surprise grows to match.
"""

import numpy as np

_WINDOW = 28


class Memory:
    """Residuals at these steps in time, with no parameter (independent), with rho, or with rho and drift."""

    def __init__(self, steps: np.ndarray, size: int) -> None:
        self.steps, self.size = steps, size
        self.names = ("rho", "drift")[:size]
        self.low, self.high = np.array([-0.9, -0.5][:size]), np.array([0.98, 0.8][:size])
        # A dozen bills say little about rho, so their prior matters: bills are seldom strongly correlated.
        self._centre, self._spread = (0.1, 0.3) if size == 1 else (0.4, 0.5)
        gaps = np.diff(steps, prepend=steps[0] - 100_000)
        self._gaps, self._gap_of_row = np.unique(gaps, return_inverse=True)
        self._has_gap = np.eye(len(self._gaps))[self._gap_of_row]
        self._window_start = np.searchsorted(steps, steps - _WINDOW)
        self._share = 1 / np.maximum(np.arange(len(steps)) - self._window_start, _WINDOW * 5 / 7)

    def log_prior(self, theta: np.ndarray) -> np.ndarray:
        """Inside the bounds `low` and `high`."""
        # Drift has a Cauchy prior: it costs a steady building little width, yet follows the data far from 0.
        drift = np.log1p((theta[..., 1:] / 0.1) ** 2).sum(axis=-1)
        return -0.5 * ((theta[..., 0] - self._centre) / self._spread) ** 2 - drift

    def log_likelihood(self, tries: np.ndarray, residuals: np.ndarray, precision: np.ndarray) -> np.ndarray:
        """Of tries shaped (chains, tries, size), given each chain's residuals and their precision."""
        terms = np.stack(self._terms(residuals), axis=1)
        # Rows that follow the same gap share their factors, so a try costs the same for any number of rows.
        sums = (terms[:, :, None] * (terms * precision[:, None])[:, None]) @ self._has_gap
        factors = self._factors(tries)
        misfit = np.einsum("ictg,jctg,cijg->ct", factors, factors, sums)
        return np.log(factors[0]) @ self._has_gap.sum(axis=0) - misfit / 2

    def factors(self, theta: np.ndarray) -> np.ndarray:
        """What multiplies a row's own residual, the last one and the recent mean: (terms, ..., rows)."""
        return self._factors(theta).take(self._gap_of_row, axis=-1)

    def surprises(self, residuals: np.ndarray, factors: np.ndarray) -> np.ndarray:
        """What the earlier residuals do not explain. Rows are on the last axis."""
        own, *earlier = map(np.multiply, factors, self._terms(residuals), strict=False)
        for term in earlier:
            own += term
        return own

    def residuals(self, surprises: np.ndarray, theta: np.ndarray) -> np.ndarray:
        """The inverse of `surprises`, for arrays shaped (rows, draws) and theta shaped (draws, size)."""
        factors = self._factors(theta).T.swapaxes(1, 2)
        residuals, before = np.zeros_like(surprises), np.zeros((len(surprises) + 1, len(theta)))
        for row, start in enumerate(self._window_start):
            own, *earlier = factors[self._gap_of_row[row]]
            terms = residuals[row - 1], self._share[row] * (before[row] - before[start])
            residuals[row] = (surprises[row] - sum(map(np.multiply, earlier, terms, strict=False))) / own
            before[row + 1] = before[row] + residuals[row]
        return residuals

    def with_run_up(self) -> Memory:
        """With enough steps put in front for a simulated drift to reach its usual size."""
        run_up = np.arange(-3 * _WINDOW if self.size == 2 else 0, 0)
        return Memory(np.append(self.steps[0] + run_up, self.steps), self.size)

    def _factors(self, theta: np.ndarray) -> np.ndarray:
        """Shaped (terms, ..., gaps)."""
        rho = theta[..., :1]
        kept = rho**self._gaps
        own = np.sqrt((1 - rho**2) / (1 - kept**2))
        drift = [-own * theta[..., 1:] * (1 - kept)] if self.size == 2 else []
        return np.array([own, -own * kept, *drift])

    def _terms(self, residuals: np.ndarray) -> list[np.ndarray]:
        last = np.zeros_like(residuals)
        last[..., 1:] = residuals[..., :-1]
        if self.size < 2:
            return [residuals, last]
        before = last.cumsum(axis=-1)
        return [residuals, last, self._share * (before - before.take(self._window_start, axis=-1))]
