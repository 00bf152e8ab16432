"""How use depends on temperature.

A shape is a sum of columns with linear coefficients. The columns, or the coefficients' priors, depend on
a few further parameters, `theta`, which is shaped (..., parameters). No shape assumes a temperature unit.
"""

import numpy as np

VAGUE = 10.0
"""The prior standard deviation of a coefficient, in multiples of the baseline's typical use."""


class Shape:
    """No dependence on temperature, and the interface of the other shapes."""

    name = "linear"
    size = 0
    low = high = np.empty(0)

    def columns(self, theta: np.ndarray, temperature: np.ndarray) -> np.ndarray:
        """Shaped (..., size, rows)."""
        return np.empty((0, len(temperature)))

    def precision(self, theta: np.ndarray) -> np.ndarray:
        """Of each coefficient's Normal prior."""
        return np.full(self.size, VAGUE**-2)

    def log_prior(self, theta: np.ndarray) -> np.ndarray:
        """Inside the bounds `low` and `high`."""
        return np.zeros(theta.shape[:-1])

    def parameters(self, theta: np.ndarray, coefficients: np.ndarray) -> dict[str, np.ndarray]:
        """In the user's units, from coefficients in energy per day."""
        return {}


class ChangePoints(Shape):
    """Use rises in a straight line below a heating balance point, above a cooling one, or both."""

    def __init__(self, sides: tuple[str, ...], temperature: np.ndarray) -> None:
        self.sides, self.size, self.name = sides, len(sides), " and ".join(sides)
        heating = np.array([side == "heating" for side in sides])
        levels = np.unique(temperature)
        # A slope needs some rows beyond its balance point.
        margin = max(2, len(levels) // 25)
        self.low = np.where(heating, levels[margin], levels[0])
        self.high = np.where(heating, levels[-1], levels[-1 - margin])
        self._extreme = np.where(heating, levels[0], levels[-1])

    def columns(self, theta: np.ndarray, temperature: np.ndarray) -> np.ndarray:
        # Each column is 1 at the baseline's extreme, so that one prior suits every balance point.
        columns = temperature - theta[..., None]
        columns *= 1 / (self._extreme - theta)[..., None]
        return np.maximum(columns, 0, out=columns)

    def log_prior(self, theta: np.ndarray) -> np.ndarray:
        return np.where(theta[..., 0] <= theta[..., -1], 0.0, -np.inf)

    def parameters(self, theta: np.ndarray, coefficients: np.ndarray) -> dict[str, np.ndarray]:
        slopes = coefficients / np.abs(self._extreme - theta)
        return {
            f"{side}_{name}": values[..., index]
            for index, side in enumerate(self.sides)
            for name, values in (("slope", slopes), ("balance_point", theta))
        }

    def grid(self, around: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Balance points over their prior, shaped (points, sides), and the log of each one's weight.

        The grid is finer `around` a given point of the coarse one.
        """
        count, finer = (30, 7) if self.size == 1 else (14, 5)
        step = (self.high - self.low) / (count - 1)
        points = _lattice(self.low, self.high, count, self.size)
        weights = np.full(len(points), -np.logaddexp.reduce(self.log_prior(points)))
        if around is not None:
            reach = step * (1.5 - 0.5 / finer)
            fine = _lattice(around - reach, around + reach, 3 * finer, self.size)
            far = (np.abs(points - around) > reach).any(axis=1)
            points = np.concatenate([points[far], fine])
            weights = np.append(weights[far], np.full(len(fine), weights[0] - self.size * np.log(finer)))
        inside = ((points >= self.low) & (points <= self.high)).all(axis=1) & (self.log_prior(points) == 0)
        return points[inside], weights[inside]


def _lattice(low: np.ndarray, high: np.ndarray, count: int, size: int) -> np.ndarray:
    return np.stack(np.meshgrid(*np.linspace(low, high, count).T), axis=-1).reshape(-1, size)


class GaussianProcess(Shape):
    """A line plus any smooth curve: a Matérn 5/2 process, written as a sum of sine waves.

    Theta holds the logs of the length scale and of the amplitude, as shares of the baseline's
    temperature range and of its typical use.
    """

    name = "Gaussian process"
    size = 25
    low, high = np.log([0.08, 1e-4]), np.log([3.0, VAGUE])

    def __init__(self, temperature: np.ndarray, reporting: np.ndarray, variation: float) -> None:
        self._middle, self._range = (temperature.min() + temperature.max()) / 2, np.ptp(temperature)
        # The waves all vanish at ±reach, which must lie well outside the data.
        self._reach = np.abs(np.append(temperature, reporting) - self._middle).max() / self._range + 0.6
        self._frequencies = np.pi * np.arange(1, self.size) / (2 * self._reach)
        self._centre = np.log([0.4, max(variation, 1e-3) / 2])

    def columns(self, theta: np.ndarray, temperature: np.ndarray) -> np.ndarray:
        place = (temperature - self._middle) / self._range
        return np.vstack([place, np.sin(np.outer(self._frequencies, place + self._reach))])

    def precision(self, theta: np.ndarray) -> np.ndarray:
        length, amplitude = np.exp(theta[..., :1]), np.exp(theta[..., 1:])
        spectrum = 16 / (3 * 5**0.5) * length * (1 + (length * self._frequencies) ** 2 / 5) ** -3
        return np.concatenate([np.full_like(length, VAGUE**-2), self._reach / (amplitude**2 * spectrum)], -1)

    def log_prior(self, theta: np.ndarray) -> np.ndarray:
        return -0.5 * (((theta - self._centre) / [0.7, 1.2]) ** 2).sum(axis=-1)

    def parameters(self, theta: np.ndarray, coefficients: np.ndarray) -> dict[str, np.ndarray]:
        return {
            "temperature_slope": coefficients[..., 0] / self._range,
            "gp_length_scale": np.exp(theta[..., 0]) * self._range,
            "gp_amplitude": np.exp(theta[..., 1]),
        }
