"""Names out of a byline."""

import re

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_CJK_ROLE = "(?:本报|本网|特约|见习|实习|首席)?(?:作者|记者|記者|撰文|撰稿人?|分析师|通讯员|著者|执笔)"
_LABEL = (
    r"(?i:(?:(?:written|posted|published|words|story|text|reported|reporting|analysis)\s+)?by\b[\s:]+"
    r"|(?:authors?|autor(?:in|en|a)?|auteure?|autore|text|tekst|writer|reporter)\s*[:：]\s*"
    r"|(?:geschrieben|verfasst|veröffentlicht|erstellt|ein \w+) von:?\s+|(?:écrit|publié) par\s+|escrito por\s+)"
    rf"|(?:Von|VON|von|Par|Por|por|Door|Av|Af):?\s+(?=[A-ZÀ-Þ]\S*\s+\S)|{_CJK_ROLE}\s*[:：/／|｜丨\s]\s*"
    r"|(?<!\w)文\s*[:：/／|｜丨]\s*"
)
_OPENING_LABEL = re.compile(rf"^\W?(?:{_LABEL})")
_ANY_LABEL = re.compile(rf"(?:(?<![A-Za-z] )(?<![A-Za-z])|(?<=[APap][Mm] )|(?<=Uhr ))(?:{_LABEL})")
# What follows the names: another field of the byline, or a date.
_END = re.compile(
    r"\s[|·•–—-]\s|[|｜•\n]|\s(?:on|am|le|el)\s+(?:\d|\w+,? \d)|\s(?i:published|updated|posted)\b"
    r"|,?\s(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
    rf"|(?:[,\s]|(?<=[{_CJK}]))\d+(?:[-./:年月 ]|th|st|nd|rd|小时|分钟|天)"
    r"|\s*(?:来源|來源|责任编辑|责编|编辑|編輯|(?:发布|发表|更新)?(?:时间|日期)|浏览|阅读|点击|摄影|图)\w{0,2}\s*[:：/／]|\s[今昨前]天"
)
_SEPARATOR = re.compile(
    rf"\s*[,;，；、]\s*(?:and\s)?(?![JS]r\b|Inc\b|Ltd\b| )|\s+(?:and|und|et|och|og|&|/)\s+|(?<=[{_CJK}]{{2}})[\s/]+(?=[{_CJK}]{{2}})"
)
_JOB = re.compile(
    rf"(?i:(?:.* )?(?:editor|correspondent|reporter|writer|columnist|contributor|redakteur(?:in)?|ph\.?d\.?))|{_CJK_ROLE}|기자"
)
_REMARK = re.compile(r"\s*[(（][^()（）]*[)）]|\s기자$")


def split_authors(text: str) -> list[str]:
    """The names in a byline, in order and once each."""
    line = " ".join(text[:2000].split())
    if mailed := re.fullmatch(r"\S+@\S+ \((.+)\)", line):  # as feeds write it
        line = mailed[1]
    line = _END.split(_OPENING_LABEL.sub("", line), maxsplit=1)[0]
    names = [name.strip(" ,·:：)）】") for name in _SEPARATOR.split(_REMARK.sub("", line))]
    return list(dict.fromkeys(name for n, name in enumerate(names) if name and not (n and _JOB.fullmatch(name))))


def credited_in(line: str) -> str:
    """What follows "By", "作者：" or the like in a line that may also hold a date or a source."""
    label = _ANY_LABEL.search(line)
    return line[label.end() :].partition("\n")[0] if label else ""


def starts_with_label(line: str) -> bool:
    return bool(_OPENING_LABEL.match(line))
