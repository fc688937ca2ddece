import pytest

from crawler.errors import UsageError

SOURCE = '[[sources]]\nurl = "a.example"\n'


def test_a_source_takes_one_line(planned):
    plan = planned(f'{SOURCE}[[sources]]\nfeed = "www.b.example/rss"\n[[sources]]\nadapter = "demo"')
    assert [(source.name, source.adapter, source.url, source.schedule.text) for source in plan.sources.values()] == [
        ("a.example", None, "https://a.example/", "1h"),
        ("b.example", "feed", "https://www.b.example/rss", "1h"),
        ("demo", "demo", None, "1h"),
    ]


def test_own_keys_beat_the_file_and_the_command_line_beats_both(planned):
    text = f'\ufeffmax_pages = 1\r\nzone = "UTC"\r\nmax_rate = 2\r\n{SOURCE}Max-Pages = 5\r\nzone = "Asia/Tokyo"'
    own = planned(text, max_pages=9).settings_for("a.example")
    assert (own.max_pages, own.zone, own.max_rate) == (9, "Asia/Tokyo", 2)
    assert planned().settings_for("a.example").max_pages == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[source]]", "no setting 'source'; did you mean 'sources'"),
        ('[sources]\nurl = "a.example"', r"sources: .*\[\[sources\]\]"),
        (f'{SOURCE}name = "a"\nshedule = "1h"', r"1 \(a\): there is no key 'shedule'; did you mean 'schedule'"),
        (f'{SOURCE}schedule = "dialy"', "schedule: 'dialy' .* did you mean 'daily'"),
        (f'{SOURCE}schedule = "0 25 * * *"', "schedule: .*bad hour"),
        (f'{SOURCE}adapter = "wordpres"', "adapter: .* did you mean 'wordpress'"),
        (f'{SOURCE}zone = "Europe/Pari"', "zone: .* did you mean 'Europe/Paris'"),
        (f'{SOURCE}render = "allways"', "render: .* did you mean 'always'"),
        (f'{SOURCE}daily_csv = "x"', "daily_csv belongs at the top"),
        (f"{SOURCE}{SOURCE}", "2: an earlier source is also called 'a.example'"),
        ("[[sources]]\nurl = 5", "url: it should be one piece of text"),
        ('[[sources]]\nfeed = "no where"', "feed: 'no where' is not a web address"),
        ('[[sources]]\nname = "a"', "needs a url, a feed or an adapter"),
        ('[[sources]]\nadapter = "wordpress"', "url: the wordpress adapter needs one"),
        ("[categories]\nEnergy = true", "categories: keywords are written as a list"),
        ('[[alerts]]\nto = "json://h"\nkeyword = "a"', "did you mean 'keywords'"),
        (f'{SOURCE}[[alerts]]\nto = "json://h"\nsources = ["a.exampel"]', "sources: .* did you mean 'a.example'"),
        ('[[alerts]]\nto = "${CRAWL_TEST_UNSET}"', "CRAWL_TEST_UNSET is not set"),
        ('[[alerts]]\nto = "me:hunter2@host"', "to: it should be a URL"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_a_choice(planned, text, message):
    with pytest.raises(UsageError, match=f"^crawl.toml: .*{message}") as raised:
        planned(text)
    assert "hunter2" not in str(raised.value)


def test_receivers_have_names_that_hold_no_secret(planned, monkeypatch):
    monkeypatch.setenv("TOKEN", "hunter2")
    plan = planned('[[alerts]]\nto = ["json://h/${TOKEN}", "json://h/b"]\nkeywords = "oil, wind power"')
    assert [receiver.name for receiver in plan.receivers] == ["json", "json-2"]
    assert (plan.receivers[0].url, plan.receivers[0].keywords) == ("json://h/hunter2", ("oil", "wind power"))
    assert "hunter2" not in repr(plan)


def test_a_mistyped_name_suggests_a_source(planned):
    assert planned(SOURCE).source_named("demo") is None
    with pytest.raises(UsageError, match=r"did you mean 'a\.example'"):
        planned().source_named("a.exmple")
