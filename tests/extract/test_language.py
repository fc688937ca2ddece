import pytest

from crawler.extract.language import guess_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The council said that the bridge was closed for repairs.", "en"),
        ("Die Brücke ist seit dem Sommer gesperrt und wird nicht repariert.", "de"),
        ("Le pont est fermé pour des travaux dans les prochains mois.", "fr"),
        ("市政府宣布大桥将于下月封闭维修，详见 PDF 附件。", "zh"),
        ("市は来月から橋を閉鎖して修理すると発表しました。", "ja"),
        ("시는 다음 달부터 다리를 폐쇄한다고 밝혔다.", "ko"),
        ("Мост закроют на ремонт в следующем месяце.", "ru"),
        ("Міст закриють на ремонт, і її не відкриють.", "uk"),
        ("Quarterly results 2024", None),
        ("", None),
    ],
)
def test_guess(text, language):
    assert guess_language(text) == language
