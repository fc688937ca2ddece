"""Stock phrases with which sites of any kind address their readers."""

import re

from crawler.extract.authors import credited_in, starts_with_label
from crawler.extract.times import find_times

_SENTENCE_END = re.compile(r"(?<![AaPp]\.[Mm])[.!?。！？…:：;；।][\"'”’“»«)）\]」]*$")
_CONTROL = re.compile(
    r"\W*(?:advert(?:isement|ising)?|anzeige|werbung|publicité|publicidade?|pubblicità|annons|reklama?|sponsored|ad"
    r"|share(?: this(?: \w+)?)?|follow us.{0,20}|teilen|loading|print|drucken|(?:story|article) continues.{0,30}"
    r"|continue reading.{0,25}|.{0,30}(?:requires|enable) javascript.{0,40}"
    r"|广告|廣告|広告|分享到?|(?:\W*(?:打印|关闭)\w{0,2}){1,2}|返回顶部|扫一扫.{0,20})\W*",
    re.I,
)
_POINTER = re.compile(
    r"\W*(?:(?:related|recommended)(?: (?:articles?|stor\w+|posts?|news|content|links?|reading|coverage|for you))?"
    r"|read (?:more|next|also)|(?:also|must) read|see also|up next|don.t miss|you (?:may|might) (?:also )?like"
    r"|more (?:on this \w+|stories|news)|most (?:read|popular)|trending(?: now)?|tags?|tagged|filed under"
    r"|lesen sie (?:auch|mehr)|auch (?:interessant|lesenswert)|mehr zum thema|ähnliche \w+|schlagw[oö]rte?r?"
    r"|(?:à )?lire (?:aussi|également)|lee también|te puede interesar|leggi anche|leia também|lees ook|les også"
    r"|läs (?:också|mer)|baca juga|関連記事|관련 ?기사|[上下]一[篇条]"
    r"|相关(?:阅读|新闻|文章|链接|推荐|报道)|(?:推荐|延伸)阅读|猜你喜欢|热门\w{0,2})\s*(?:[:：|]|\W*$)",
    re.I,
)
_INVITATION = re.compile(
    r"\b(?:sign up|subscribe|follow us|join our|download (?:our|the) .{0,20}app|click here to (?:get|join|follow)"
    r"|folgen sie uns|abonnieren sie|abonniere|abonnez-vous|suivez-nous|inscrivez-vous|suscríbete|síguenos)\b"
    r"|\bnewsletters?\b|\bwhatsapp[ -](?:channel|kanal|community)",
    re.I,
)
_SIGN_OFF = re.compile(r"©\s?\w|(?i:copyright)\s?[©ⓒ\d]|\W*(?:责任编辑|责编|编辑|責任編輯|校对|审核)\s*[:：/]")
PUBLISHING = re.compile(
    r"\b(?:published|posted|submitted|veröffentlicht|publiziert|erstellt|eingestellt|verfasst|geschrieben|publié"
    r"|publicado|pubblicato|gepubliceerd|publicerad|opublikowano)\b",
    re.I,
)
AUTHOR_FIELD = re.compile(r"(?:(?:written |posted )?by|authors?|von|autor(?:in|en)?|auteur|作者|记者)[:：]?", re.I)
_DATE_FIELD = re.compile(r"(?:published|posted|issued|veröffentlicht|发[布文](?:日期|时间))(?: on| am)?[:：]?", re.I)
_FIELD = re.compile(r"[|·•｜]|\D[:：]|(?i:\b(?:updated|aktualisiert|min read)\b)")
ATTACHMENTS = re.compile(
    r"attach|download|document|\bfiles?\b|anhang|anlage|dokument|pièces? jointe|fujian|附件|下载", re.I
)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-8:]))


def is_control(text: str) -> bool:
    """The label of an advertisement or a button, a copyright line, or the editor's sign-off."""
    return len(text) < 90 and bool(_CONTROL.fullmatch(text) or _SIGN_OFF.match(text))


def points_elsewhere(text: str) -> bool:
    """Announces other articles, as "Read next" does."""
    return bool(_POINTER.match(text))


def invites(text: str) -> bool:
    """Asks the reader to subscribe or follow."""
    return bool(_INVITATION.search(text))


def lists_facts(text: str) -> bool:
    """Names and values on lines of their own, among them the author or the date of issue."""
    return any(AUTHOR_FIELD.fullmatch(line) or _DATE_FIELD.fullmatch(line) for line in text.split("\n"))


def is_byline(text: str) -> bool:
    """A short line that gives an author or a time, and is not a sentence."""
    if len(text) > 160 or (ends_sentence(text) and not (starts_with_label(text) and len(text.split()) < 6)):
        return False
    if starts_with_label(text):
        names = credited_in(text)
        return not names[:1].islower() or " " not in _FIELD.split(names)[0].strip() or bool(find_times(text))
    if not (times := find_times(text)):
        return False
    rest = text
    for moment in times:
        rest = rest.replace(moment.raw, "")
    is_bare = len(rest.encode()) < 20 and not re.search(r"\w \b[a-z]+\s*$|^\s+[a-z]", rest)  # not "Closed on 5 May"
    return is_bare or bool(_FIELD.search(text) or PUBLISHING.search(text) or credited_in(text))
