"""Comparing names as people type them, and the words that headers use."""

import re
import unicodedata

TIME_WORD = re.compile(
    r"\b(date|time|datetime|timestamp|stamp|ts|epoch|unix|utc|datum|zeit\w*|uhrzeit|fecha|hora|heure"
    r"|horodat\w+|ora|tijd\w*|tid|dato|czas|changed|updated)\b|^data$"
)


def plain(name: str) -> str:
    """A name without letter case, accents or spare spaces."""
    letters = unicodedata.normalize("NFKD", name.replace("º", "°"))
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).casefold().split())


def words(name: str) -> str:
    """A name's words and numbers, so that Office_1, office1 and 'OFFICE 1' are the same."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+|\+|(?<![^\s:_])-(?=\d)", plain(name)))
