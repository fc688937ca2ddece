"""Keeps a person's corrections to a learned recipe in force when the site is learned again."""

import zlib

import orjson

from crawler.adapters.recipe import CORE_FIELDS, PageRecipe
from crawler.model import Json


def _digest(*values: Json) -> str:
    return f"{zlib.crc32(orjson.dumps(values, option=orjson.OPT_SORT_KEYS)):08x}"


def stamped(recipe: PageRecipe) -> PageRecipe:
    """The recipe with a digest of each thing that was learned, by which an edit can be told later."""
    digests = [_digest(name, getattr(recipe.fields, name)) for name in CORE_FIELDS]
    digests += [_digest(part.written()) for part in recipe.content]
    digests += [_digest(name, call.written()) for name, call in recipe.requests.items()]
    return recipe.but(proven=recipe.proven and recipe.proven.but(digests=[*digests, _digest(recipe.originals)]))


def with_edits(learned: PageRecipe, written: PageRecipe | None) -> PageRecipe:
    """What was learned, with whatever was changed, added or removed in the file."""
    if not written:
        return learned
    as_learned = set(written.proven.digests if written.proven else ())
    unedited = {
        name: getattr(learned.fields, name)
        for name in CORE_FIELDS
        if _digest(name, getattr(written.fields, name)) in as_learned
    }
    added = [part for part in written.content if _digest(part.written()) not in as_learned]
    removed = as_learned - {_digest(part.written()) for part in written.content}
    content = [part for part in learned.content if _digest(part.written()) not in removed and part not in added]
    for part in added:
        content.insert(written.content.index(part), part)
    fields = written.fields.but(**unedited)
    is_edited = fields != learned.fields or content != learned.content
    changed = {name: call for name, call in written.requests.items() if _digest(name, call.written()) not in as_learned}
    requests = (written.requests if is_edited else {}) | learned.requests | changed
    originals = learned.originals if _digest(written.originals) in as_learned else written.originals
    return learned.but(
        fields=fields,
        content=content,
        requests=requests,
        originals=originals,
        documents=sorted({*learned.documents, *written.documents}),
    )
