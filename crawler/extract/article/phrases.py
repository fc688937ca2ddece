"""Stock phrases with which sites of any kind address their readers."""

import re

from crawler.extract.article.body import SENTENCE_END
from crawler.extract.authors import starts_with_label
from crawler.extract.times import find_times

_WHOLE_LINE = re.compile(
    r"\W*(?:advertisement|advertising|anzeige|werbung|publicité|publicidad|pubblicità|sponsored|ad|广告|廣告"
    r"|share(?: this(?: \w+)?)?|teilen|分享到?|loading|print|drucken|打印本页|关闭窗口|返回顶部"
    r"|(?:story|article) continues(?: below)?.{0,25}|continue reading.{0,25})\W*",
    re.I,
)
_APPENDIX = re.compile(
    r"\W*(?:(?:related|recommended)(?: \w+)?|read (?:more|next|also)|(?:also|must) read|see also|you (?:may|might) (?:also )?like"
    r"|more (?:on this|from|stories).{0,30}|lesen sie (?:auch|mehr)|auch (?:interessant|lesenswert)|mehr zum thema|ähnliche \w+"
    r"|(?:à )?lire aussi|lee también|te puede interesar|leggi anche|leia também|lees ook|les også|läs också"
    r"|tags?|schlagw[oö]rte?r?|相关(?:阅读|新闻|文章|链接|推荐)|推荐阅读|延伸阅读|猜你喜欢|[上下]一[篇条]|関連記事)\s*(?:[:：]|\W*$)",
    re.I,
)


def is_boilerplate(text: str) -> bool:
    return bool(_WHOLE_LINE.fullmatch(text) or _APPENDIX.match(text))


def opens_appendix(text: str) -> bool:
    return bool(_APPENDIX.match(text))


def is_byline(text: str) -> bool:
    """A short line that gives an author or a time, and is not a sentence."""
    if len(text) > 160 or (SENTENCE_END.search(text) and not re.search(r"(?i)[ap]\.m\.$", text)):
        return False
    return starts_with_label(text) or bool(find_times(text))
