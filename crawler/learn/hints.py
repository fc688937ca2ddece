"""What names tend to mean. Values decide what is mapped; these only break ties and rule out the obvious."""

import re
from functools import lru_cache


@lru_cache(maxsize=4096)
def _words(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+", name)).lower()


class Hint:
    """Matches from the start of a word, whether the name is in camelCase, snake_case or a path."""

    def __init__(self, pattern: str) -> None:
        self._pattern = re.compile(rf"\b(?:{pattern})")

    def __call__(self, name: str) -> bool:
        return bool(self._pattern.search(_words(name)))


TITLE = Hint("title|head|subject|name")
AUTHOR = Hint(r"author|byline|writer|creator|maker|artist|analyst|poster|reporter|contributor|journalist|by\b|作者")
BODY = Hint("body|content|text|html|markdown")
PUBLISHED = Hint("pub|posted|issued|release|first")
CHANGED = Hint(r"updat|amend|utime|modif|edit|chang|revis|last|mtime|rev\b|version")
NOT_A_DATE = Hint(r"expir|end\b|until|server|now\b|cache|generated|fetch|id\b|timestamp ms")
ALT = Hint(r"alt")
CAPTION = Hint("caption|legend|desc|title|note")
CREDIT = Hint("credit|copyright|photographer|source")
ORIGINAL = Hint("orig|full|raw|master|source")
IDENTIFIER = Hint(r"ids?\b|uu?id|guid|key\b|ref|slug|pk\b|code\b|no\b|seq")
TYPE_TAG = Hint(r"(node|block)?type(name)?\b|kind\b|format\b|layout\b|template\b|component\b|variant\b")
SECRET = Hint(r"auth(?!or\b)|token|apikey|api key|app key|appkey|secret|csrf|xsrf|session|passw|sign|nonce|sid\b|jwt")
ASIDE = Hint(
    r"related|recommend|comment|repl(y|ies)|promo|sponsor|advert|ads?\b|trending|popular|avatar|logo|icon|"
    r"newsletter|prev(ious)?\b|next (post|article|story)"
)
METADATA = Hint(r"ld\b|og\b|seo|share|social|twitter|menu|nav|breadcrumb|analytics|config")
BOOKKEEPING = Hint(r"view|like|count|track|stat(s|us|istic)|metric|beacon|log\b|event|poll|notif|ping|hit|read\b")
TOTAL = Hint(r"total|count\b|found\b|hits\b")
PAGES = Hint(r"pages?\b|size")
MORE = Hint("more|next")
LAST = Hint(r"last|end\b|done|finished|no more")
OUTCOME = Hint(r"code\b|status\b|success|ok\b|errno|ret\b")
