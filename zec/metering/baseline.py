"""The baseline model: fit it until the chains agree, and predict from it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from zec.errors import InputError
from zec.metering.design import choose_design, scattered
from zec.metering.diagnostics import convergence, hdi
from zec.metering.memory import Memory
from zec.metering.rows import Rows
from zec.metering.sampler import Draws, Problem, Sampler
from zec.metering.shapes import GaussianProcess

Form = Literal["auto", "heating", "cooling", "both", "gp"]
Likelihood = Literal["student", "normal"]
Priors = Literal["scaled", "paper"]

MOST_R_HAT = 1.01
LEAST_ESS = 400
_WANTED_ESS = 1000
_PAPER_INTERCEPT, _PAPER_SLOPE = 10_000, 20
_ORDERED_ROWS = 24  # undated rows are taken as a time series from this many on
_LONG_ROWS = 90
_OUTLYING = 3.5  # robust standard deviations


@dataclass(frozen=True)
class Settings:
    form: Form = "auto"
    likelihood: Likelihood = "student"
    priors: Priors = "scaled"
    independent: bool = False
    draws: int | None = None
    seed: int = 0


class Baseline:
    """The posterior of a baseline period's rows. Raises InputError if the chains do not converge."""

    def __init__(self, rows: Rows, reporting: Rows, settings: Settings) -> None:
        self.rows, self.settings = rows, settings
        self.rng = np.random.default_rng(settings.seed)
        self.design = choose_design(rows, settings.form, plain=settings.priors == "paper")
        self.shape, theta = self.design.shape, self.design.theta
        self.typical = float(np.sqrt(np.mean(rows.energy**2)))
        if settings.form == "gp":
            variation = (rows.energy / rows.lengths).std() * rows.lengths.mean() / self.typical
            self.shape = GaussianProcess(self.design.felt(rows), self.design.felt(reporting), variation)
            theta = (self.shape.low + self.shape.high) / 2
        self.memory = Memory(rows.steps, self._memory_size())
        problem, start = self._scaled_problem()
        self._shift = self._recurring = 0.0
        self.draws, diagnostics = self._converge(Sampler(problem, theta, start, self.rng))
        self.fitted, self.outlying = self._balance()
        self.posterior = pd.DataFrame(self.named(self.pick(self.draws.sigma.size)))
        low, high = hdi(self.posterior.to_numpy().T)
        summary = {"mean": self.posterior.mean(), "low": low, "high": high, **diagnostics}
        self.parameters = pd.DataFrame(summary).rename_axis("parameter")

    def scatter(self, rows: Rows) -> np.ndarray:
        """Each row's scatter, relative to the baseline's mean."""
        return self.design.scatter(rows) / self.design.scatter(self.rows).mean()

    def pick(self, count: int) -> Draws:
        """So many draws, spread evenly over all chains and repeated if need be."""
        pooled = Draws(*(values.reshape(self.draws.sigma.size, *values.shape[2:]) for values in self.draws))
        which = np.arange(count) * len(pooled.sigma) // count
        return Draws(*(values[which] for values in pooled))

    def line(self, rows: Rows, draws: Draws) -> np.ndarray:
        """The expected use, shaped (rows, draws)."""
        fixed, sloped = self._in_users_units(draws.coefficients)
        line = fixed @ np.array(list(self.design.fixed(rows).values()))
        if rows.temperature is not None:
            columns = self.shape.columns(draws.theta, self.design.felt(rows))
            line += (sloped[:, None] @ columns)[:, 0] * rows.lengths
        return (line + self._shift * (self._share(rows) - rows.lengths)).T

    def noise(self, rows: Rows, draws: Draws) -> np.ndarray:
        """Residuals that these rows might have had, shaped (rows, draws)."""
        memory = Memory(rows.steps, self.memory.size).with_run_up()
        size = (len(memory.steps), len(draws.sigma))
        robust = self.settings.likelihood == "student"
        noise = self.rng.standard_t(draws.nu, size) if robust else self.rng.standard_normal(size)
        if memory.size:
            noise = memory.residuals(noise, draws.memory)[-len(rows) :]
        recurring = np.outer(2 * self.recurring(rows), self.rng.random(len(draws.sigma)))
        return noise * draws.sigma * self.typical * self.scatter(rows)[:, None] + recurring

    def recurring(self, rows: Rows) -> np.ndarray:
        """The mean of `noise`: anything from none to all of the baseline's outliers may recur."""
        return self._recurring / 2 * self._share(rows)

    def named(self, draws: Draws) -> dict[str, np.ndarray]:
        """Every parameter's draws in the user's units."""
        fixed, sloped = self._in_users_units(draws.coefficients)
        own = self.shape.parameters(draws.theta, sloped) | {"sigma": draws.sigma * self.typical}
        if self.settings.likelihood == "student":
            own["nu"] = draws.nu
        own |= dict(zip(self.memory.names, np.moveaxis(draws.memory, -1, 0), strict=True))
        named = dict(zip(self.design.fixed(self.rows), np.moveaxis(fixed, -1, 0), strict=True))
        return named | {f"model_{name}" if name in named else name: values for name, values in own.items()}

    def _memory_size(self) -> int:
        rows = self.rows
        if self.settings.independent or self.settings.priors == "paper":
            return 0
        if rows.first is None and len(rows) < _ORDERED_ROWS:
            return 0
        return 2 if len(rows) >= _LONG_ROWS and (rows.lengths == 1).all() else 1

    def _scaled_problem(self) -> tuple[Problem, np.ndarray]:
        """The regression free of units, and coefficients to start from."""
        rows, scatter = self.rows, self.scatter(self.rows)
        # Orthonormal columns let one vague prior suit any x, whatever its unit and offset.
        fixed = np.array(list(self.design.fixed(rows).values())) / scatter
        basis, triangle = np.linalg.qr(fixed.T)
        signs = np.sign(triangle.diagonal())
        self._to_users = np.linalg.inv(triangle).T * signs[:, None] * np.sqrt(len(rows)) * self.typical
        assert self.design.rough is not None
        start = np.linalg.solve(self._to_users.T, self.design.rough[: len(fixed)])
        paper = self.settings.priors == "paper"
        if paper and not self._inside_paper_priors(start):
            raise InputError(
                f"{rows.source}: the paper's priors need an intercept from 0 to {_PAPER_INTERCEPT:,} and "
                f"slopes from 0 to {_PAPER_SLOPE}, which these rows do not have. Leave out --priors paper."
            )
        problem = Problem(
            use=rows.energy / scatter / self.typical,
            fixed=(basis * signs).T * np.sqrt(len(rows)),
            shape=self.shape,
            temperature=np.zeros(len(rows)) if rows.temperature is None else self.design.felt(rows),
            exposure=rows.lengths / rows.lengths.mean() / scatter,
            memory=self.memory,
            robust=self.settings.likelihood == "student",
            scattered=scattered(rows) if self.settings.likelihood == "student" else slice(None),
            allowed=self._inside_paper_priors if paper else None,
            cauchy_scale=1 / self.typical if paper else None,
        )
        return problem, np.append(start, np.zeros(self.shape.size))

    def _in_users_units(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The fixed columns' coefficients, and the shape's in energy per day."""
        count = len(self._to_users)
        per_day = self.typical / self.rows.lengths.mean()
        fixed = coefficients[..., :count] @ self._to_users
        fixed[..., 0] += self._shift
        return fixed, coefficients[..., count:] * per_day

    def _inside_paper_priors(self, coefficients: np.ndarray) -> np.ndarray:
        values = coefficients @ self._to_users
        return ((values >= 0) & (values <= [_PAPER_INTERCEPT] + [_PAPER_SLOPE] * len(self.rows.x))).all(-1)

    def _converge(self, sampler: Sampler) -> tuple[Draws, dict[str, np.ndarray]]:
        """Lengthen the chains until they agree, unless the user set their length."""
        cheap = not self.shape.size and not self.memory.size
        draws = sampler.run(self.settings.draws or (5000 if cheap else 800))
        while True:
            named = self.named(draws)
            r_hat, ess = np.array([convergence(values.T) for values in named.values()]).T
            settled = r_hat.max() < MOST_R_HAT and ess.min() > _WANTED_ESS
            if settled or self.settings.draws or len(draws.sigma) > 10_000:
                break
            draws = Draws(*map(np.concatenate, zip(draws, sampler.run(len(draws.sigma) // 4), strict=True)))
        if not (r_hat.max() < MOST_R_HAT and ess.min() > LEAST_ESS):
            worst = int(r_hat.argmax() if r_hat.max() >= MOST_R_HAT else ess.argmin())
            raise InputError(
                f"{self.rows.source}: the fit has not converged, so there is no savings figure. After "
                f"{len(draws.sigma):,} draws per chain, '{list(named)[worst]}' has R-hat {r_hat[worst]:.3f} "
                f"and {ess[worst]:.0f} effective draws; it needs below {MOST_R_HAT} and above {LEAST_ESS}. "
                "Raise --draws, use fewer columns or a simpler --form, or give more baseline rows."
            )
        return draws, {"r_hat": r_hat, "ess": ess}

    def _balance(self) -> tuple[np.ndarray, np.ndarray]:
        """Make a long baseline add up. Returns each row's fitted use, and whether it is an outlier.

        A robust fit follows the typical row, but a total needs the mean, which skewed residuals move away
        from it. So the line takes up what the residuals sum to. The part beyond the outlier limit is
        left to `noise`, since holidays recur and accidents don't, and nothing here tells them apart.
        """
        rows, draws = self.rows, self.pick(1000)
        fitted, scatter = self.line(rows, draws).mean(axis=1), self.scatter(rows)
        residuals = rows.energy - fitted
        scaled = residuals / scatter
        centre = np.median(scaled)
        spread = max(
            1.4826 * np.median(np.abs(scaled - centre)[scattered(rows)]),
            np.median(draws.sigma) * self.typical,
        )
        ordinary = scaled.clip(centre - _OUTLYING * spread, centre + _OUTLYING * spread)
        outlying = ordinary != scaled
        if len(rows) >= _LONG_ROWS and self.settings.priors != "paper":
            # An outlier of nothing, or of over twice the fit, is taken for a fault of the meter.
            sound = ~outlying | ((rows.energy > 0) & (rows.energy < 2 * fitted))
            total = self._share(rows)[sound].sum()
            self._shift = (ordinary * scatter)[sound].sum() / total
            self._recurring = ((scaled - ordinary) * scatter)[sound].sum() / total
        return fitted + self._shift * self._share(rows), outlying

    def _share(self, rows: Rows) -> np.ndarray:
        """How `_balance` is spread over rows: by their days, and more where the scatter is larger."""
        return self.design.scatter(rows) * np.sqrt(rows.lengths)
