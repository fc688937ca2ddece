"""Time zones: the ones that sites write, and the one to assume when they write none."""

import re
from datetime import UTC, timedelta, timezone, tzinfo
from functools import lru_cache
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from crawler.errors import UsageError


def _pairs(table: str) -> dict[str, str]:
    return {key: value for entry in table.split() for keys, value in [entry.split("=")] for key in keys.split(",")}


# Countries that span many zones are left out, unless their press keeps to one.
_BY_COUNTRY = _pairs("""
    cn=Asia/Shanghai hk=Asia/Hong_Kong mo=Asia/Macau tw=Asia/Taipei jp=Asia/Tokyo kr=Asia/Seoul sg=Asia/Singapore
    my=Asia/Kuala_Lumpur th=Asia/Bangkok vn=Asia/Ho_Chi_Minh id=Asia/Jakarta ph=Asia/Manila in=Asia/Kolkata
    pk=Asia/Karachi bd=Asia/Dhaka ir=Asia/Tehran il=Asia/Jerusalem ae=Asia/Dubai sa=Asia/Riyadh qa=Asia/Qatar
    lb=Asia/Beirut tr=Europe/Istanbul ru=Europe/Moscow ua=Europe/Kyiv uk,gb=Europe/London ie=Europe/Dublin
    pt=Europe/Lisbon is=Atlantic/Reykjavik de=Europe/Berlin at=Europe/Vienna ch,li=Europe/Zurich fr=Europe/Paris
    be=Europe/Brussels nl=Europe/Amsterdam lu=Europe/Luxembourg es=Europe/Madrid it=Europe/Rome pl=Europe/Warsaw
    cz=Europe/Prague sk=Europe/Bratislava hu=Europe/Budapest si=Europe/Ljubljana hr=Europe/Zagreb rs=Europe/Belgrade
    dk=Europe/Copenhagen no=Europe/Oslo se=Europe/Stockholm fi=Europe/Helsinki ee=Europe/Tallinn lv=Europe/Riga
    lt=Europe/Vilnius gr=Europe/Athens ro=Europe/Bucharest bg=Europe/Sofia za=Africa/Johannesburg ng=Africa/Lagos
    ke=Africa/Nairobi tz=Africa/Dar_es_Salaam eg=Africa/Cairo na=Africa/Windhoek br=America/Sao_Paulo
    ar=America/Argentina/Buenos_Aires cl=America/Santiago pe=America/Lima mx=America/Mexico_City
    au=Australia/Sydney nz=Pacific/Auckland
""")
_COUNTRY_OF_LANGUAGE = _pairs("""
    zh=cn ja=jp ko=kr th=th vi=vn id=id hi,ta=in he=il fa=ir tr=tr ru=ru uk=ua de=de fr=fr nl=nl it=it pl=pl cs=cz
    sk=sk hu=hu da=dk no,nb,nn=no sv=se fi=fi el=gr ro=ro bg=bg lt=lt lv=lv et=ee is=is
""")
# CST, IST and the like mean several zones, so they are absent and leave the site's zone assumed.
_NAMED_OFFSETS = _pairs("""
    Z,UT,UTC,GMT,WET=0 BST,CET,MEZ,MET,WEST,WAT=1 CEST,MESZ,MEST,EET,SAST,CAT=2 EEST,MSK,EAT=3 WIB,ICT=7 HKT,SGT,AWST=8
    JST,KST=9 AEST=10 AEDT=11 NZST=12 NZDT=13 BRT,ADT=-3 EDT=-4 EST,CDT=-5 MDT=-6 MST,PDT=-7 PST,AKDT=-8 AKST=-9 HST=-10
""")
_NAMED_REGIONS = _pairs("ET=America/New_York CT=America/Chicago MT=America/Denver PT=America/Los_Angeles")
_OFFSET = re.compile(r"(?:UTC|GMT)?\s?([+\-−])(\d\d?):?(\d\d)?")


def default_zone(url: str, language: str | None) -> str:
    """The zone of a site that states none: by its country domain, then its language, and else UTC."""
    ending = (urlsplit(url).hostname or "").rpartition(".")[2]
    tongue, *regions = (language or "").lower().replace("_", "-").split("-")
    countries = (ending, *regions, _COUNTRY_OF_LANGUAGE.get(tongue, ""))
    return next((_BY_COUNTRY[country] for country in countries if country in _BY_COUNTRY), "UTC")


@lru_cache(maxsize=256)
def written_zone(text: str) -> tzinfo | None:
    """The zone that an offset or an unambiguous abbreviation stands for."""
    if text in _NAMED_OFFSETS:
        return timezone(timedelta(hours=int(_NAMED_OFFSETS[text])))
    if text in _NAMED_REGIONS:
        return ZoneInfo(_NAMED_REGIONS[text])
    if (match := _OFFSET.fullmatch(text)) and int(match[2]) <= 14:
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return timezone(offset if match[1] == "+" else -offset)
    return None


@lru_cache(maxsize=256)
def site_zone(name: str | None) -> tzinfo:
    """The zone that an adapter or a setting names."""
    try:
        return (written_zone(name) or ZoneInfo(name)) if name else UTC
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UsageError(f"The time zone {name!r} is unknown; use a name such as Asia/Shanghai or +08:00.") from None
