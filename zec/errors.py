"""The error that a user can mend, and helpers that word it."""

import difflib
from collections.abc import Iterable


class InputError(Exception):
    """The user's input is wrong. The message names the file, the place, the cause and the remedy."""


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists the first few."""
    by_folded = {name.casefold(): name for name in known}
    if near := difflib.get_close_matches(wrong.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[near[0]]}'?"
    names = list(by_folded.values())
    if not names:
        return "There is none to choose from."
    return f"Choose from: {', '.join(names[:12])}{', …' if len(names) > 12 else ''}."
