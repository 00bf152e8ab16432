"""Weekly plans as people type them: which days, and which hours of each."""

import re
from typing import Any

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_GROUPS = {
    **dict.fromkeys(["daily", "all", "alldays", "everyday"], range(7)),
    **dict.fromkeys(["weekday", "weekdays", "workdays"], range(5)),
    **dict.fromkeys(["weekend", "weekends"], range(5, 7)),
}
_UNTIL = r"\s*(?:[-–—]|\bto\b)\s*"
_AND = r"\s*(?:[,;/&+]|\band\b)\s*"
DAY_MINUTES = 24 * 60


def weekdays(text: str) -> list[int]:
    """The days of 'Mon-Fri', 'Sat,Sun' or 'daily', with Monday as 0."""
    words = re.sub(r"\b(every|all) (day)", r"\1\2", text.strip().casefold())
    days: list[int] = []
    for part in re.sub(_AND, " ", re.sub(_UNTIL, "-", words)).split() or [""]:
        if part in _GROUPS:
            days += _GROUPS[part]
            continue
        names = [name.rstrip(".") for name in part.split("-")]
        ends = [i for name in names for i, day in enumerate(_DAYS) if len(name) > 1 and day.startswith(name)]
        if len(ends) != len(names) or len(ends) > 2:
            raise ValueError(f"'{text}' names no days. Write them as Mon, Mon-Fri, \"Sat,Sun\" or daily.")
        days += [(ends[0] + i) % 7 for i in range((ends[-1] - ends[0]) % 7 + 1)]
    return days


def ranges(text: str) -> list[tuple[int, int]]:
    """Minutes after midnight of '07:00-12:00, 14:00-18:00'. An overnight range ends after 1440."""
    words = text.strip().casefold()
    if words in ("off", "never", "none", "closed"):
        return []
    if words in ("on", "always", "all day", "24h"):
        return [(0, DAY_MINUTES)]
    words = re.sub(r"\s+([ap]m)", r"\1", re.sub(_UNTIL, "-", words))
    found = []
    for part in re.sub(_AND, " ", words).split() or [""]:
        ends = [_minutes(end) for end in part.split("-")]
        if len(ends) != 2 or ends[0] is None or ends[1] is None or ends[0] == DAY_MINUTES:
            raise ValueError(f"'{text}' is no range of hours. Write it as \"07:00-18:00\", or off.")
        start, stop = ends[0], ends[1]
        if start == stop:
            raise ValueError(f"'{text}' starts when it ends. Write \"00:00-24:00\" for all day, or off.")
        # People write 23:59 for the end of the day.
        stop += stop == DAY_MINUTES - 1
        found.append((start, stop if stop > start else stop + DAY_MINUTES))
    return found


def _minutes(text: str) -> int | None:
    match = re.fullmatch(r"(\d\d?)(?:[:.h]?([0-5]\d)(?::00)?)?(h|am|pm)?", text)
    if not match:
        return None
    hour = int(match[1])
    if match[3] in ("am", "pm"):
        if not 1 <= hour <= 12:
            return None
        hour = hour % 12 + 12 * (match[3] == "pm")
    minutes = hour * 60 + int(match[2] or 0)
    return minutes if minutes <= DAY_MINUTES else None


def checked_plan(given: Any) -> dict[str, str]:
    """A plan from YAML, with each day's hours as one text."""
    if not isinstance(given, dict):
        raise ValueError('give days and their hours, as in {Mon-Fri: "07:00-18:00"}.')
    plan = {}
    for days, hours in given.items():
        if hours is None:
            raise ValueError(
                f'\'{days}\' has no hours. Write off, or quote all with a comma: {{"Sat,Sun": "9-12,14-18"}}.'
            )
        plan[str(days)] = _as_text(hours)
        weekdays(str(days))
        ranges(plan[str(days)])
    return plan


def _as_text(hours: Any) -> str:
    if isinstance(hours, bool):  # YAML reads a bare on or off as true or false
        return "on" if hours else "off"
    if isinstance(hours, dict) and set(hours) == {"from", "to"}:
        hours = [hours["from"], hours["to"]]
    if not isinstance(hours, list | tuple):
        return _time_as_text(hours)
    ends = [_as_text(item) for item in hours]
    if len(ends) == 2 and all(_minutes(end.casefold().replace(" ", "")) is not None for end in ends):
        return "-".join(ends)
    return ", ".join(ends) or "off"


def _time_as_text(time: Any) -> str:
    if not isinstance(time, int) or time < 60:
        return str(time)
    # YAML reads a bare 7:00 as the number 420, but 0700 as 448.
    if time % 5 or time > DAY_MINUTES:
        raise ValueError(
            f'YAML reads one of these times as the number {time}. Quote it, as in "07:00-18:00".'
        )
    return f"{time // 60:02}:{time % 60:02}"
