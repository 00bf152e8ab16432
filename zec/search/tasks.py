"""How a search asks for simulations.

A search is a generator: it yields a batch of runs and is sent their results. So it knows no engine, and
many searches fill one pool without threads, in an order that does not depend on the number of workers.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from zec.search.course import Course


@dataclass(frozen=True, eq=False)
class Run:
    """One model on one period. Its result has a row for each step after the lead-in and a column for each
    measured zone: the signed load in W, or if `floating` the temperature in °C. A failed run gives None."""

    values: np.ndarray
    course: Course
    floating: bool = False


type Results = list[np.ndarray | None]
type Task[Result] = Generator[list[Run], Results, Result]
type Evaluator = Callable[[list[Run]], Results]


def together[Result](tasks: Sequence[Task[Result]]) -> Task[list[Result]]:
    """Advance several tasks in step, with their batches joined."""
    finished: dict[int, Result] = {}
    answers: dict[int, Any] = dict.fromkeys(range(len(tasks)))
    while True:
        batches = {}
        for at, answer in answers.items():
            try:
                batches[at] = tasks[at].send(answer)
            except StopIteration as end:
                finished[at] = end.value
        if not batches:
            return [finished[at] for at in range(len(tasks))]
        results = iter((yield [run for batch in batches.values() for run in batch]))
        answers = {at: [next(results) for _ in batch] for at, batch in batches.items()}


def complete[Result](task: Task[Result], evaluate: Evaluator) -> Result:
    """Run a task to its end."""
    answer: Any = None
    while True:
        try:
            batch = task.send(answer)
        except StopIteration as end:
            return end.value
        answer = evaluate(batch)
