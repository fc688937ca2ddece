"""Names out of a byline."""

import re

from crawler.extract.times import find_times

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_CJK_ROLE = "(?:本报|本网|特约|见习|实习|首席)?(?:作者|记者|記者|撰文|撰稿人?|分析师|研究员|通讯员|著者|执笔)"
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖"
    "石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严欧莫孔向常汤康易乔赖文張劉陳楊黃趙吳孫鄭謝許"
)
_LABEL = (
    r"(?i:(?:(?:written|posted|published|words|story|text|reported|reporting|analysis)\s+)?by\b[\s:]+"
    r"|(?:authors?|autor(?:in|en|a)?|auteure?|autore|te(?:x|ks)t(?: (?:und|&) \w+)?|writer|reporter)\s*[:：]\s*"
    r"|(?:geschrieben|verfasst|veröffentlicht|erstellt|ein \w+) von:?\s+|(?:écrit|publié) par\s+|escrito por\s+)"
    r"|(?:Von|VON|Par|Por|Door|Av|Af)(?::\s*|\s+(?=[A-ZÀ-Þ]\S*\s+\S))|(?:von|par|por):?\s+(?=[A-ZÀ-Þ]|\S+$)"
    rf"|{_CJK_ROLE}\s*[:：/／|｜丨\s]\s*|^{_CJK_ROLE}(?=[{_SURNAMES}]\w{{1,2}}$)|(?<!\w)文\s*[:：/／|｜丨]\s*"
)
_OPENING_LABEL = re.compile(rf"^\W?(?:{_LABEL})")
# In mid-line a label follows a date or a separator, never a word: "Photo by" names no author.
_ANY_LABEL = re.compile(rf"(?:(?<![A-Za-zß-ɏ] )(?<![A-Za-zß-ɏ])|(?<=[APap][Mm] )|(?<=Uhr ))(?:{_LABEL})")
_NEXT_FIELD = re.compile(
    r"\s[·–—-]\s|[|｜•]|\s(?i:published|updated|posted|last updated)\b|\s(?:on|am|le|el|at|in|for)\s*$"
    r"|\s*(?:发布|发表|更新|修改|编辑)于"
    r"|\s*(?:来源|來源|责任编辑|责编|编辑|編輯|(?:发布|发表|更新)?(?:时间|日期)|浏览|阅读|点击|摄影|图)\w{0,2}\s*[:：/／]"
)
_SEPARATOR = re.compile(r"\s*[,;，；、]\s*(?:and\s|&\s)?(?![JS]r\b|Inc\b|Ltd\b|\s)|\s+(?:and|und|et|och|og|&|/)\s+")
_INSTITUTION = re.compile(r"\b(?:Department|Ministry|Office|Institute|Cent(?:er|re)|Commission|Bureau|Committee)\b")
_JOB = re.compile(
    r"(?i:(?:.* )?(?:editor|correspondent|reporter|writer|columnist|contributor|redakteur(?:in)?|ph\.?d\.?)"
    r"|(?:\w+leiter(?:in)?|director|head|professor(?:in)?) (?:of|at|de[rs]|für|an) .*)"
    rf"|{_CJK_ROLE}|报道|기자"
)
_REMARK = re.compile(r"\s+[(（][^()（）]*[)）]|\s기자$|\s*报道$")
_CJK_NAMES = re.compile(rf"[{_CJK}]{{2,4}}(?:[ /][{_CJK}]{{2,4}})+")


def split_authors(text: str) -> list[str]:
    """The names in a byline, in order and once each."""
    line = " ".join(text[:2000].split())
    if mailed := re.fullmatch(r"\S+@\S+ \((.+)\)", line):  # as feeds write it
        line = mailed[1]
    line = _OPENING_LABEL.sub("", line)
    if re.search(r"\d", line) and (times := find_times(line)):
        line = re.sub(r"\b[A-Z][a-z]{2,5}day,? $", "", line.partition(times[0].raw)[0])
    line = _REMARK.sub("", _NEXT_FIELD.split(line, maxsplit=1)[0])
    parts = [line] if _INSTITUTION.search(line) and "," not in line else _SEPARATOR.split(line)
    names = [name for part in parts for name in _spaced_names(part.strip(" ,·:：】"))]
    return list(dict.fromkeys(name for n, name in enumerate(names) if name and not (n and _JOB.fullmatch(name))))


def _spaced_names(text: str) -> list[str]:
    """A space parts Chinese names, but only the halves of a Japanese one."""
    if not _CJK_NAMES.fullmatch(text):
        return [text]
    names = re.split("[ /]", text)
    are_whole = all(name[0] in _SURNAMES or len(name) == 3 or _JOB.fullmatch(name) for name in names)
    return names if are_whole or len(names) > 2 else [text]


def credited_in(line: str) -> str:
    """What follows "By", "作者：" or the like in a line that may also hold a date or a source."""
    label = _ANY_LABEL.search(line)
    return re.split(r"[\n()（）]", line[label.end() :], maxsplit=1)[0] if label else ""


def starts_with_label(line: str) -> bool:
    return bool(_OPENING_LABEL.match(line))
