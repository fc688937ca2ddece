"""The pages being learned from: what each one showed, and every value in the data that it received."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from crawler.adapters.expressions import Scope, literal
from crawler.adapters.recipe import Call
from crawler.adapters.scope import given_scope
from crawler.learn import hints
from crawler.learn.paths import Each, Flattener, Leaf, Path, Through, last_key, names_on, spell, tag_keys, untagged
from crawler.learn.view import View, fold
from crawler.model import Capture, Json, Record, Task

_MOST_JOINS = 1000
_LARGEST_ENTRY = 150  # values; more is an article, and not a picture or a person
_MOST_JOINED_LEAVES = 8000


@dataclass
class Sample:
    task: Task
    capture: Capture
    view: View
    served: Record | None = None  # what the document gave before any script ran, if it had the article's text
    document_routes: list[str] = field(default_factory=list)  # links in its body that turned out to give files


@dataclass
class Column:
    """The values at one path, in every sample. Leaves keep their tags; the column's own path has none."""

    path: Path
    leaves: list[list[Leaf]]

    @cached_property
    def expression(self) -> str:
        return spell(self.path)

    @cached_property
    def names(self) -> str:
        return names_on(self.path)

    @cached_property
    def is_many(self) -> bool:
        return any(isinstance(segment, Each) for segment in self.path)

    def values(self, n: int) -> list[Json]:
        return [leaf.value for leaf in self.leaves[n]]

    def by_tag(self) -> list["Column"]:
        paths = dict.fromkeys(leaf.path for leaves in self.leaves for leaf in leaves)
        return [Column(p, [[leaf for leaf in leaves if leaf.path == p] for leaves in self.leaves]) for p in paths]

    @cached_property
    def is_repeated(self) -> bool:
        """Whether different items share its values, as they do advertisements and lists of other articles."""
        counts = Counter(value for n in range(len(self.leaves)) for value in set(self.values(n)))
        return sum(count for count in counts.values() if count > 1) > 0.4 * counts.total()


@dataclass
class Study:
    samples: list[Sample]
    match: str
    scopes: list[Scope] = field(init=False)
    columns: dict[Path, Column] = field(default_factory=dict, init=False)
    known: dict[tuple[int, frozenset[int]], dict[str, Json]] = field(default_factory=dict, init=False)  # a cache
    calls: dict[str, Call] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        documents = [exchange.data for sample in self.samples for exchange in sample.capture.exchanges]
        self.tags = tag_keys(documents + [sample.task.data.get("item") for sample in self.samples])
        self.scopes = [given_scope(self.match, sample.task, sample.capture) for sample in self.samples]
        for sample, scope in zip(self.samples, self.scopes, strict=True):
            scope["document"] = sample.capture.source or sample.capture.html
        for name in ("url", "state", "item"):
            self.add(name, [scope[name] for scope in self.scopes])

    def add(self, name: str, documents: list[Json]) -> None:
        """Make one more document known in each sample."""
        if name == "item" and None in documents:
            return  # some pages were not found through the list
        for n, (scope, document) in enumerate(zip(self.scopes, documents, strict=True)):
            scope[name] = document
            self._file(n, Flattener(self.tags, scope["url"]).leaves(document, (name,)))

    def _file(self, n: int, leaves: list[Leaf]) -> None:
        self.known.clear()
        for leaf in leaves:
            path = untagged(leaf.path)
            if path not in self.columns:
                self.columns[path] = Column(path, [[] for _ in self.samples])
            self.columns[path].leaves[n].append(leaf)

    def join_side_tables(self) -> None:
        """Where a value is the id of an entry in another array, make that entry's values reachable from it."""
        for n in range(len(self.samples)):
            entries = self._table_entries(n)
            leaves = [leaf for column in self.columns.values() for leaf in column.leaves[n] if leaf.path[0] != "url"]
            joins = [
                (leaf, step, entry)
                for leaf in leaves
                if _may_be_reference(leaf)
                for table, step, entry in entries.get(str(leaf.value), ())
                if untagged(leaf.path)[: len(table)] != table
            ]
            room = _MOST_JOINED_LEAVES
            for leaf, step, entry in joins[:_MOST_JOINS]:
                joined = Flattener(self.tags).leaves(entry, (*leaf.path, step), leaf.indexes, _LARGEST_ENTRY + 1)
                if len(joined) <= min(room, _LARGEST_ENTRY):
                    self._file(n, joined)
                    room -= len(joined)

    def _table_entries(self, n: int) -> dict[str, list[tuple[Path, Through, Json]]]:
        entries: defaultdict[str, list[tuple[Path, Through, Json]]] = defaultdict(list)
        tables = {
            path[: path.index(each)]: each for path in self.columns for each in path[::-1] if isinstance(each, Each)
        }
        for table, each in tables.items():
            rows = self._value_at(table, n)
            if each.keyed and isinstance(rows, dict):
                for key, row in rows.items():
                    entries[key].append((table, Through(f"lookup({spell(table)}, '', @)"), row))
            for row in rows if isinstance(rows, list) else ():
                for leaf in Flattener([]).leaves(row, ("",), most=_LARGEST_ENTRY) if isinstance(row, dict) else ():
                    if len(leaf.path) <= 3 and not leaf.indexes and hints.IDENTIFIER(last_key(leaf.path)):
                        step = Through(f"lookup({spell(table)}, {literal(spell(leaf.path[1:]))}, @)")
                        entries[str(leaf.value)].append((table, step, row))
        return entries

    def _value_at(self, path: Path, n: int) -> Json:
        node: Json = self.scopes[n]
        for segment in path:
            node = node.get(segment) if isinstance(node, dict) else None
        return node

    def shown_everywhere(self, text: str) -> bool:
        """Whether this is furniture: text that several items' pages have in common."""
        folded = fold(text)
        return sum(folded in sample.view.text for sample in self.samples) > max(1, len(self.samples) // 2)


def _may_be_reference(leaf: Leaf) -> bool:
    text = str(leaf.value)
    is_distinctive = len(text) >= 4 or hints.IDENTIFIER(last_key(leaf.path)) or hints.AUTHOR(last_key(leaf.path))
    return type(leaf.value) in (str, int) and len(text) < 100 and is_distinctive
