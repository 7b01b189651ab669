"""The time that a query's comparisons of one date, or of one start and end, describe."""

from collections.abc import Sequence
from datetime import MAXYEAR, MINYEAR, date, timedelta
from decimal import Decimal

from query_graph.graph import Day, EventTime, Period, When
from query_graph.parse_patterns import UnsupportedQuery

TIME_PROPERTIES = ("P580", "P582", "P585")  # Start, end, point in time.
_WHEN = {"<": When.BEFORE, "<=": When.UNTIL, "=": When.DURING, ">=": When.SINCE, ">": When.AFTER}

# An operator and what the date is compared with; a number is a year.
Bound = tuple[str, Decimal | date | EventTime]
Time = tuple[When, Period | EventTime]


def read_time(bounds: Sequence[Bound]) -> Time:
    """A lower and an upper bound make "during", in `?start < 1972 && ?end >= 1971` too."""
    times = {_time(*bound) for bound in bounds}
    if len(times) == 1:
        return times.pop()
    lower = [time for time in times if time[0] in (When.SINCE, When.AFTER)]
    upper = [time for time in times if time[0] in (When.UNTIL, When.BEFORE)]
    match lower, upper, len(times):
        case [(since, Period() as first)], [(until, Period() as last)], 2:
            start = first.start if since is When.SINCE else first.end
            end = last.end if until is When.UNTIL else last.start
            if start < end:
                return When.DURING, Period(start, end)
        case [(_, EventTime() as event)], [(_, other)], 2 if event == other:
            return When.DURING, event
    raise UnsupportedQuery("bounds that enclose no one period")


def _time(operator: str, time: Decimal | date | EventTime) -> Time:
    if operator not in _WHEN:
        raise UnsupportedQuery(f"a date compared with {operator}")
    when = _WHEN[operator]
    if isinstance(time, EventTime):
        return when, time
    year = time.year if isinstance(time, date) else int(time)
    if not MINYEAR <= year < MAXYEAR:
        raise UnsupportedQuery(f"the year {year}")
    if isinstance(time, Decimal):
        return when, Period.years(year)
    if (time.month, time.day) == (1, 1):
        # New Year's Day is the line between two years, whether or not the test includes it.
        edge = {When.AFTER: When.SINCE, When.UNTIL: When.BEFORE}
        return edge.get(when, when), Period.years(year)
    return when, Period(_day(time), _day(time + timedelta(days=1)))


def _day(day: date) -> Day:
    return day.year, day.month, day.day
