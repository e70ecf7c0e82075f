"""From the names that producers give their zones to the zones of the IANA database."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

LABEL = re.compile(r"\(?(?:utc|gmt) ?(?:([+-]) ?(\d\d?)[:.]?([0-5]\d)?)?(?:\)|$)(.*)")
# Places in Windows' display names, and abbreviations, that the IANA database lacks or takes otherwise.
PLACES = {
    "abu dhabi": "Asia/Dubai",
    "astana": "Asia/Almaty",
    "beijing": "Asia/Shanghai",
    "brasilia": "America/Sao_Paulo",
    "brasília": "America/Sao_Paulo",
    "cdt": "America/Chicago",
    "central america": "America/Guatemala",
    "cest": "Europe/Berlin",
    "city of buenos aires": "America/Argentina/Buenos_Aires",
    "coordinated universal": "UTC",
    "edt": "America/New_York",
    "est": "America/New_York",
    "indiana": "America/Indiana/Indianapolis",
    "mdt": "America/Denver",
    "pdt": "America/Los_Angeles",
    "pst": "America/Los_Angeles",
    "salvador": "America/Bahia",
    "west central africa": "Africa/Lagos",
}
WINDOWS = {name.casefold(): key for name, key in WINDOWS_TO_OLSON.items()}


def certain_zone(name: str) -> tzinfo | None:
    """The zone of a Windows id, or of an IANA id after any prefix such as /mozilla.org/20070129_1/."""
    name = name.casefold()
    if key := WINDOWS.get(name.replace("daylight time", "standard time")):
        return ZoneInfo(key)
    steps = name.replace(" ", "_").split("/")
    for length in (3, 2):
        if len(steps) > 1 and (key := _keys().get("/".join(steps[-length:]))):
            return ZoneInfo(key)
    return None


def likely_zone(name: str, year: int) -> tzinfo | None:
    """The zone of a short name, an offset or a display name such as "(UTC+01:00) Amsterdam, Berlin"."""
    name = name.casefold()
    if label := LABEL.match(name):
        sign, hours, minutes, places = label.groups()
        offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0)) * (-1 if sign == "-" else 1)
        return _labelled(offset, places, year) if abs(offset) <= timedelta(hours=14) else None
    return next(iter(_zones_of(name)), None)


def _labelled(offset: timedelta, places: str, year: int) -> tzinfo | None:
    """The offset in a display name is the winter one, so the places must say when summer time applies."""

    def distance(zone: ZoneInfo) -> timedelta:
        return abs(min(_offsets(zone, year)) - offset)

    if not places or places.strip().startswith("coordinated universal"):
        return timezone(offset)
    nearest = min(_zones_of(places), key=distance, default=None)
    # A place may have moved by an hour since its label was written.
    if nearest and distance(nearest) <= timedelta(hours=1):
        return nearest
    alike = [zone for zone in map(ZoneInfo, _keys().values()) if not distance(zone)]
    return timezone(offset) if all(len(_offsets(zone, year)) == 1 for zone in alike) else None


def _offsets(zone: ZoneInfo, year: int) -> set[timedelta]:
    return {datetime(year, month, 15, tzinfo=zone).utcoffset() or timedelta() for month in (1, 7)}


def _zones_of(places: str) -> list[ZoneInfo]:
    names = (place.strip().removesuffix(" time") for place in re.split(r"[,;:/()]", places))
    return [ZoneInfo(_places()[name]) for name in names if name in _places()]


@cache
def _keys() -> dict[str, str]:
    # "localtime" is the server's own zone.
    return {key.casefold(): key for key in sorted(available_timezones() - {"localtime"})}


@cache
def _places() -> dict[str, str]:
    """Zones by their last name. US/Eastern sorts after Canada/Eastern, so it is the one that stays."""
    return {name.rpartition("/")[2].replace("_", " "): key for name, key in _keys().items()} | PLACES
