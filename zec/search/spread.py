"""Models around the best one that really differ, along the directions that the data leaves open."""

from collections.abc import Sequence

import numpy as np

from zec.search.space import Space
from zec.search.steps import prior


def spread(
    space: Space,
    centre: np.ndarray,
    information: np.ndarray,
    count: int,
    random: np.random.Generator,
    taken: Sequence[np.ndarray] = (),
    reach: float = 0.1,
) -> list[np.ndarray]:
    """Up to `count` points, distinct from the centre, from the `taken` values and from each other.

    `information` is the curvature of the misfit. A gene that the data says nothing about is left alone,
    so that whichever model is chosen keeps the user's own value for it. No gene moves further than `reach`,
    unless it must, to differ.
    """
    prior_curvature, _ = prior(space, centre)
    moving = space.visible & (np.diag(information) > 0.1 * np.diag(prior_curvature))
    if not moving.any():
        moving = space.visible
    root = np.linalg.cholesky(np.linalg.inv((information + prior_curvature)[np.ix_(moving, moving)]))
    found: list[np.ndarray] = []
    others = [space.values(centre), *taken]
    size = 0.02
    for _ in range(100 * count):
        step = np.zeros(len(space))
        step[moving] = root @ random.standard_normal(moving.sum())
        largest = np.abs(step).max()
        step *= max(min(largest, reach), size * random.uniform(1, 2)) / largest
        point = space.allowed(centre + step)
        if space.distinct(values := space.values(point), others):
            found.append(point)
            others.append(values)
            if len(found) == count:
                break
        else:
            size = min(1.03 * size, 1)
    return found
