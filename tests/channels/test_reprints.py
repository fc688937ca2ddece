import random
import subprocess
import sys
from collections import defaultdict
from itertools import combinations

import content
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.channels.reprints import Wording, band_keys, is_reprint, signature

STORY = Wording(
    "Harbour bridge to reopen after repairs",
    "The old harbour bridge will reopen to traffic on Monday after 14 months of repairs, the city of Varden said. "
    "Engineers replaced three of the main cables and strengthened the deck, which had been closed since a storm "
    "pushed a barge into one of its piers. The work cost 4,200 thousand crowns, slightly less than was planned.\n"
    "Officials expect the queues on the ring road to ease within days. However, heavy lorries will still have to "
    "use the tunnel until a second round of load tests is finished in the spring. Shop owners on the north bank, "
    "who lost much of their passing trade, welcomed the news and are planning a street market for the weekend.\n"
    "Mayor Ingrid Solheim thanked residents for their patience and promised that the footpath, which remains fenced "
    "off, would follow before the end of the year. Cyclists may share the outer lane in the meantime.\n"
    "Reporting by Tomas Berg",
)
CHINESE_STORY = Wording(
    "跨海大桥完成维修即将恢复通车",
    "经过14个月的维修，跨海大桥将于下周恢复通车。工程人员更换了三根主缆，并对桥面进行了加固。"
    "此前，一艘驳船在风暴中撞上桥墩，大桥随即封闭。交通部门表示，公司门前的拥堵有望在数日内得到缓解，"
    "但是重型货车仍需绕行隧道，直到春季的荷载试验全部结束。北岸的商户对此十分欢迎，并且计划在周末举办集市。"
    "项目负责人王建国感谢居民的耐心，承诺人行道将在年底之前开放，其间骑行者可以使用外侧车道。\n责任编辑：李明",
)
TERMS = (
    " Any member entitled to attend and vote may appoint a proxy, who need not be a member. Forms of proxy must reach "
    "the registered office not less than 48 hours before the meeting. The register of members will be closed during "
    "that period, and no transfer of shares will be registered. The directors accept full responsibility for the "
    "accuracy of this announcement and confirm that nothing has been left out which would make it misleading."
)
CHINESE_TERMS = (
    "本公司董事会及全体董事保证本公告内容不存在任何虚假记载、误导性陈述或者重大遗漏，并对其内容的真实性、"
    "准确性和完整性承担法律责任。上述事项不会影响日常经营，敬请广大投资者理性投资，注意投资风险。特此公告。"
)


def edited(article, *changes, title=None):
    text = article.text
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return Wording(title or article.title, text)


def nominated(a, b):
    return bool(set(band_keys(signature(a.text))) & set(band_keys(signature(b.text))))


REPRINTS = {
    "reworded": (STORY, edited(STORY, ("slightly", "a little"), ("Officials", "Planners"), ("However,", "But"))),
    "new headline": (STORY, edited(STORY, title="Varden Gets Its Bridge Back")),
    "headline capitals": (STORY, edited(STORY, title="Harbour Bridge To Open After Repairs")),
    "house style": (STORY, edited(STORY, ("three", "3"), ("4,200", "4200"), ("\n", "\r\n\r\n"))),
    "sentence cut": (STORY, edited(STORY, (" Cyclists may share the outer lane in the meantime.", ""))),
    "dateline added": (STORY, edited(STORY, ("The old harbour", "VARDEN, 3 May (Wire) - The old harbour"))),
    "another credit": (STORY, edited(STORY, ("Reporting by Tomas Berg", "Source: Coast Gazette"))),
    "chinese reworded": (CHINESE_STORY, edited(CHINESE_STORY, ("表示", "称"), ("十分", "非常"), title="大桥下周通车")),
    "chinese editor": (CHINESE_STORY, edited(CHINESE_STORY, ("李明", "赵晓燕"))),
    "chinese full width": (CHINESE_STORY, edited(CHINESE_STORY, ("14", " １４ "), ("，", ", "))),
}


@pytest.mark.parametrize(("first", "second"), REPRINTS.values(), ids=REPRINTS)
def test_a_lightly_edited_reprint_is_nominated_and_confirmed(first, second):
    assert nominated(first, second)
    assert is_reprint(first, second)
    assert is_reprint(second, first)


@pytest.mark.parametrize(
    ("title", "text", "one", "other"),
    [
        ("Notice of meeting", "{} Ltd will hold its annual meeting at the head office." + TERMS, "Arden", "Borel"),
        ("Notice of meeting", "The board has named {} as its secretary." + TERMS, "Ana Ruiz", "Ana Diaz"),
        ("Notice of meeting", "The meeting will be held on 3 {}." + TERMS, "March", "April"),
        ("Dividend", "The board has declared a dividend of {} a share." + TERMS, "0.25", "0.52"),
        ("Dividend", "It will be paid in {} parts." + TERMS, "two", "four"),
        ("Results", "Votes cast: {} against." + TERMS, "70 for the motion as put, 20", "20 for the motion as put, 70"),
        ("Notice of meeting", TERMS + " By order of {}", "Arden", "Borel"),
        ("Notice {} of the year", TERMS, "12", "13"),
        ("{} Ltd: Notice Of Meeting", TERMS, "Arden", "Borel"),
        ("Closure of the {}", "The {} will be closed for the meeting." + TERMS, "library", "canteen"),
        ("停牌公告", "{}科技股份有限公司股票自明日起停牌。" + CHINESE_TERMS, "华远", "东岳"),
        ("辞职公告", "董事会近日收到{}的书面辞职报告。" + CHINESE_TERMS, "张伟", "刘晓芳"),
        ("辞职公告", "董事会近日收到{}的书面辞职报告。" + CHINESE_TERMS, "张伟", "张敏"),
        ("质押公告", "控股股东本次质押{}万股。" + CHINESE_TERMS, "1200", "3500"),
        ("决议公告", "第{}次会议审议通过了有关议案。" + CHINESE_TERMS, "三", "五"),
        ("搬迁公告", "办公地址迁至{}市。" + CHINESE_TERMS, "南京", "杭州"),
    ],
    ids=range(16),
)
def test_notices_from_one_template_stay_apart(title, text, one, other):
    first, second = (Wording(title.format(value), text.format(value)) for value in (one, other))
    assert is_reprint(first, first)
    assert not is_reprint(first, second)
    assert not is_reprint(second, first)


def test_notices_with_different_attachments_stay_apart():
    first, second = (Wording("Notice", TERMS, frozenset([digest])) for digest in ("aa", "bb"))
    assert not is_reprint(first, second)


def test_a_short_extract_is_not_a_reprint():
    assert not is_reprint(STORY, Wording(STORY.title, STORY.text.split("\n")[0]))


@pytest.mark.parametrize("text", ["", "See attachment.", "详见附件。", "-" * 500])
def test_next_to_no_text_nominates_nothing(text):
    assert band_keys(signature(text)) == []


def test_signatures_are_the_same_in_another_process_which_needs_no_numpy():
    code = (
        "import sys; from crawler.channels.reprints import signature;"
        "print(signature(sys.argv[1]).hex(), 'numpy' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, STORY.text], text=True)
    assert printed.split() == [signature(STORY.text).hex(), "False"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_articles_from_a_small_vocabulary_are_seldom_nominated_and_never_match(language):
    made = content.make_articles(1, 500, language, False, False)
    articles = [Wording(article.title, "\n".join(article.paragraphs)) for article in made]
    buckets = defaultdict(list)
    for article in articles:
        for key in band_keys(signature(article.text)):
            buckets[key].append(article)
    pairs = [pair for bucket in buckets.values() for pair in combinations(bucket, 2)]
    assert len(pairs) < 15
    assert not any(is_reprint(a, b) for a, b in [*pairs, *combinations(articles[:12], 2)])


def test_a_book_with_scattered_edits_is_a_reprint():
    rng = random.Random(1)
    words = " ".join(content.sentence(rng, "en") for _ in range(3000)).split()
    reworded = ["indeed" if word.islower() and rng.random() < 0.01 else word for word in words]
    assert is_reprint(Wording("Book", " ".join(words)), Wording("Book", " ".join(reworded)))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(), st.text(), st.text())
def test_any_text_gives_keys_that_fit_sql_and_a_verdict(title, start, end):
    text = start + TERMS + end
    assert all(-(2**63) <= key < 2**63 for key in band_keys(signature(text)))
    assert is_reprint(Wording(title, text), Wording(title, text))
    assert not is_reprint(Wording(title, text), CHINESE_STORY)
