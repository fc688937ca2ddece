"""What a list's data says about each entry, and about the list as a whole."""

from collections import Counter

from crawler.extract.times import parse_exact
from crawler.learn import hints
from crawler.learn.links import Links, item_values
from crawler.learn.listings import Listing
from crawler.learn.paths import Flattener, last_key, names_on, spell
from crawler.learn.templates import Known

_MOSTLY = 0.7  # the rest may be advertisements


def _key(values: list[Known], title: str, published: str) -> str:
    shared = [e for e in values[0] if all(e in known for known in values) and not parse_exact(values[0][e])]
    unique = [e for e in shared if len({known[e] for known in values}) == len(values)]
    ids = [e for e in unique if hints.IDENTIFIER(e.rpartition(".")[2])]
    files = [e for e in unique if "/" in values[0][e] and "?" not in values[0][e]]
    # Row numbers start again in each year's list, so the time is part of the key.
    return " ".join("{{" + expression + "}}" for expression in ([*ids, *files, title][0], published) if expression)


def entry_fields(listing: Listing, links: Links | None) -> dict[str, str]:
    """A list recipe's `items` and the keys that describe an entry. Without `links`, entries have no pages."""
    values = [item_values(row.item) for row in listing.rows]
    counts = Counter(e for known in values for e, value in known.items() if parse_exact(value))
    times = [e for e, count in counts.items() if count >= _MOSTLY * len(values) and not hints.NOT_A_DATE(e)]
    changed = [e for e in times if hints.CHANGED(e) and not hints.PUBLISHED(e)]

    def preference(expression: str) -> tuple[bool, bool]:
        moment = next(parse_exact(known[expression]) for known in values if expression in known)
        return hints.PUBLISHED(expression), bool(moment and moment.precision != "day")

    published = max((e for e in times if e not in changed), key=preference, default="")
    fields = {"items": listing.items, "title": listing.title, "published": published}
    if links:
        fields["items"] += f" | [?{links.left_out}]" if links.left_out else ""
        return fields | {
            "link": links.expression,
            "stamp": f"[{changed[0]}, {listing.title}]" if changed else listing.title,
        }
    undated = [row for row, known in zip(listing.rows, values, strict=True) if published and published not in known]
    if undated and all(
        row.spot.zone.linked for row in undated
    ):  # among dated rows that lead nowhere, these are advertisements
        fields["items"] += f" | [?{published.removeprefix('item').lstrip('.')}]"
    return fields | {"key": _key([k for k in values if not published or published in k], listing.title, published)}


def list_signals(listing: Listing) -> dict[str, str]:
    """The list's `total` and `more`."""
    flattened = [Flattener([]).leaves(exchange.data, ("response",)) for exchange in listing.exchanges]
    envelopes = [{leaf.path: leaf.value for leaf in leaves if not leaf.indexes} for leaves in flattened]
    signals: dict[str, str] = {}
    for path, value in envelopes[0].items():
        key, values = last_key(path), [envelope.get(path) for envelope in envelopes]
        is_constant = values == [value] * len(values)
        is_count = is_constant and str(value).isdigit() and int(value) >= len(listing.rows)
        if is_count and hints.TOTAL(key) and not hints.PAGES(key) and not hints.ASIDE(names_on(path)):
            signals.setdefault("total", spell(path))
        elif all(isinstance(each, bool) for each in values):
            if hints.LAST(key) and not any(values[:-1]):
                signals.setdefault("more", f"!({spell(path)})")
            elif hints.MORE(key) and all(values[:-1]):
                signals.setdefault("more", spell(path))
    return signals
