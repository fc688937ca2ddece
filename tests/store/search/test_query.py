from dataclasses import replace
from datetime import UTC, datetime

import pytest
import sqlalchemy as sql

from crawler.errors import UsageError
from crawler.store import media, schema
from crawler.store.search import index, query
from crawler.store.search.entries import Filters
from tests.stocked import STORY, jpeg, pdf_content


def filters(stocked, site=None, category=None, since=None, until=None):
    index.catch_up(stocked.database)
    with stocked.database.reading() as connection:
        return query.filters_for(connection, site, category, since, until, UTC)


def test_every_part_of_a_record_is_searched_and_says_where_it_matched(stocked):
    report = stocked.document("Minutes.pdf", ["Apologies.", "", "The dredger was approved."])
    picture = stocked.picture(jpeg(1), caption="A cormorant dries its wings")
    fields = {"title": "Quay", "text": "Work begins.", "authors": ["Ada Voss"], "images": [picture]}
    stocked.store({"name": "a", "attachments": [report]} | fields, {"name": "b", "text": "Nothing of the kind."})
    places = {"begins": "", "cormorant": "Caption", "dredger": "Minutes.pdf, page 3", "voss": "By"}
    for word, place in places.items():
        (hit,) = stocked.search(word)
        assert [(snippet.passage.place, word in snippet.text.lower()) for snippet in hit.snippets] == [(place, True)]
    assert stocked.search("dredger")[0].as_json()["page"] == 3
    assert stocked.names("quay cormorant dredger minutes") == ["a"]
    assert stocked.names("quay kind") == []


def test_titles_rank_first_and_then_how_much_is_said(stocked):
    stocked.store(
        {"name": "title", "title": "Lobster", "text": STORY},
        {"name": "often", "text": "Lobster pots, lobster boats and lobster prices. " + STORY},
        {"name": "once", "text": "One lobster. " + STORY * 2},
    )
    assert stocked.names("lobster") == ["title", "often", "once"]
    assert stocked.names("lobster", limit=1, offset=1) == ["often"]


def test_words_are_found_in_any_script_and_spelling(stocked):
    texts = {
        "zh": "北京大学5月发布iPhone手机报告,猫很多。渔\n\n业",
        "apart": "京城以北,大家学习。",
        "latin": "Café STRAßE office COVID-19 don’t 1,284 🦞",
        "other": "Привет, мир. नमस्ते दुनिया. 서울에서 ภาษาไทย カタカナ",
    }
    stocked.store(*({"name": name, "text": text} for name, text in texts.items()))
    finds = {
        "zh": ["北京", "猫", "京大", "北京大学", "5月", "iphone", "iPhone手机", "报告 北京", "渔业", "告"],
        "latin": ["cafe", "strasse", "office", "covid-19", "don't", "1,284", "🦞", '"cafe strasse"'],
        "other": ["привет", "नमस्ते", "서울", "ไทย", "カタカナ"],
    }
    for name, queries in finds.items():
        assert {words: stocked.names(words) for words in queries} == {words: [name] for words in queries}
    assert sorted(stocked.names("北")) == ["apart", "zh"]
    assert not any(map(stocked.names, ["北大", "caf", '"strasse cafe"', "नमस"]))


def test_punctuation_is_never_syntax(stocked):
    stocked.store({"name": "a", "text": f"Cod and hake, or not near {'x' * 3000}"})
    for words in ['"cod', "cod'", "-cod", "cod AND", "OR cod", "NEAR (cod hake", "cod*", "^cod", "cod:", "cod\\ \0"]:
        assert stocked.names(words) == ["a"], words
    assert not any(map(stocked.names, ["", '"', "& | !", "title:cod", "%", "\ud800", "§cod'); --x"]))


def test_a_phrase_is_found_deep_in_a_long_document(stocked):
    pages = [" ".join(f"the w{page}x{n}" for n in range(300)) for page in range(60)]
    stocked.store({"name": "a", "title": "Register", "attachments": [stocked.document("Long.pdf", pages)]})
    assert stocked.search('"w59x7 the w59x8"')[0].as_json()["page"] == 60
    assert stocked.names("register w0x1 w59x299") == ["a"]
    assert all(stocked.names(f'"w0x{n} the w0x{n + 1}"') for n in range(250, 260))
    assert stocked.names('"w59x8 the w59x7"') == []


def test_filters(stocked):
    def on(day):
        return {"name": f"d{day}", "text": "tide", "published_at": datetime(2026, 3, day, 12, tzinfo=UTC)}

    stocked.store(on(1) | {"category": "Économie"}, on(2), {"name": "undated", "text": "tide"})
    stocked.store(on(3), site="other")
    assert stocked.names("tide", filters(stocked, site="other")) == ["d3"]
    assert stocked.names("tide", filters(stocked, category="économie")) == ["d1"]
    assert stocked.names("tide", filters(stocked, since="2026-03-02", until="2026-03-02")) == ["d2"]
    with stocked.database.reading() as connection:
        listed = [hit.record["url"].rpartition("/")[2] for hit in query.newest(connection, Filters(), 10).hits]
    assert listed == ["d3", "d2", "d1", "undated"]
    for mistake in ({"site": "othre"}, {"category": "Economie"}):
        with pytest.raises(UsageError, match="did you mean"):
            filters(stocked, **mistake)


def test_the_index_follows_edits_and_new_categories(stocked):
    stocked.store({"name": "a", "text": "herring"})
    assert stocked.names("herring") == ["a"]
    stocked.store({"name": "a", "text": "mackerel"})
    assert (stocked.names("herring"), stocked.names("mackerel")) == ([], ["a"])
    stocked.store({"name": "a", "text": "mackerel", "category": "Fish"})
    assert stocked.names("mackerel", filters(stocked, category="Fish")) == ["a"]


def test_text_that_ocr_brings_later_is_found_in_every_record_with_that_file(stocked):
    scan = stocked.document("Scan.pdf", [""])
    stocked.store(*({"name": name, "title": name, "attachments": [scan]} for name in "ab"))
    assert stocked.names("paraffin") == []
    with stocked.database.writing() as connection:
        file = media.known_files(connection, [scan.sha256])[scan.sha256]
        media.save_reading(connection, replace(file, content=pdf_content(["Send paraffin."])), [], 1)
    assert sorted(stocked.names("paraffin")) == ["a", "b"]


def test_a_record_that_is_merged_into_another_is_found_once(stocked):
    stocked.store({"name": "a", "text": STORY}, {"name": "b", "text": STORY + "Draft."})
    assert len(stocked.names("quay")) == 2
    stocked.store({"name": "b", "text": STORY})
    assert (stocked.names("quay"), stocked.names("draft")) == (["a"], [])


def test_a_crawl_indexes_in_batches_and_a_lost_index_is_rebuilt(stocked):
    count = index.BATCH + 30
    stocked.store(*({"name": f"n{n}", "text": f"tide {n}"} for n in range(count)))
    with stocked.database.writing() as connection:
        assert connection.scalar(sql.select(sql.func.count()).select_from(schema.unindexed)) == 30
        for table in ("search_words", "search_entries"):
            connection.exec_driver_sql(f"DROP TABLE {table}")
    assert len(stocked.names("tide", limit=None)) == count


def test_past_the_number_that_are_ranked_an_old_title_still_leads_and_the_count_says_so(stocked, monkeypatch):
    stocked.store({"name": "old", "title": "Tide"}, *({"name": f"n{n}", "text": f"tide {n}"} for n in range(20)))
    index.catch_up(stocked.database)
    with stocked.database.reading() as connection:
        monkeypatch.setattr(index.word_table(connection), "RANKED", 5)
        results = query.search(connection, "tide", Filters(), 3)
        assert (next(results.hits).record["title"], results.total, results.has_more) == ("Tide", 5, True)
    assert len(stocked.names("tide", limit=None)) == 21
