"""Against the real platforms. Opt in with, for example, REAL_SERVERS=wordpress,ghost; see docs/platforms.md."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from datetime import datetime
from hashlib import sha256

import pytest

from tests.site_adapters.servers import running
from tests.site_adapters.servers.wordpress import php

CHOSEN = os.environ.get("REAL_SERVERS", "").split(",")


def real(name):
    return pytest.mark.skipif(name not in CHOSEN, reason=f"REAL_SERVERS does not name {name}")


def crawl(folder, *arguments):
    """The exported records by title, after a run that must succeed."""

    def command(*words):
        done = subprocess.run([sys.executable, "-m", "crawler", *words], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    command(*arguments, "--max-rate", "0")
    records = [json.loads(line) for line in command("export", "--format", "jsonl").splitlines()]
    assert len({record["title"] for record in records}) == len(records)
    return {record["title"]: record for record in records}


def assert_holds(records, server, posts, others=()):
    """These posts and no more, each with its text, its time and the very bytes that were uploaded."""

    def hashes(name):
        return [sha256((server.folder / "uploads" / name).read_bytes()).hexdigest()] if name else []

    assert records.keys() == {post["title"] for post in posts} | set(others)
    for post in posts:
        record = records[post["title"]]
        assert [line for line in record["text"].split("\n\n") if line != "Later"] == post["paragraphs"]
        assert datetime.fromisoformat(record["published_at"]) == datetime.fromisoformat(post["time"])
        assert record["authors"] in (["Mara Lind"], ["Ivo Brandt"])
        assert [image["sha256"] for image in record["images"]] == hashes(post["picture"]), record["url"]
        assert [file["sha256"] for file in record["attachments"]] == hashes(post["pdf"]), record["url"]
        assert record["complete"]


@contextmanager
def fetching_no_file(server, at_most):
    before = len(server.requests())
    yield
    asked = server.requests()[before:]
    assert 0 < len(asked) <= at_most, asked
    assert not [path for path in asked if re.search(r"\.(jpg|pdf)$", path.partition("?")[0])]


class Platform:
    """What must hold on every platform. Tests that change a site come last."""

    name, others, tag_path, post_path = "", (), "", ""

    @pytest.fixture(scope="class")
    @classmethod
    def server(cls):
        with running(cls.name) as server:
            yield server

    def test_a_tag_means_only_its_posts(self, server, tmp_path):
        records = crawl(tmp_path, "url", server.url + self.tag_path)
        assert_holds(records, server, [post for post in server.posts if post["tag"] == "tides"])

    def test_a_post_means_only_itself(self, server, tmp_path):
        assert_holds(crawl(tmp_path, "url", server.url + self.post_path), server, server.posts[:1])

    def test_crawl_url_stores_everything_once(self, server, tmp_path):
        assert_holds(crawl(tmp_path, "url", server.url), server, server.posts, self.others)
        with fetching_no_file(server, at_most=15):
            assert_holds(crawl(tmp_path, "url", server.url), server, server.posts, self.others)

    def test_the_adapter_stores_everything_once_and_notices_an_edit(self, server, tmp_path):
        assert_holds(crawl(tmp_path, "site", self.name, server.url), server, server.posts, self.others)
        post, sentence = server.posts[8], "The gauge was read again at noon."
        server.edit(post["slug"], sentence)
        post["paragraphs"].append(sentence)
        with fetching_no_file(server, at_most=15):
            assert_holds(crawl(tmp_path, "site", self.name, server.url), server, server.posts, self.others)


@real("wordpress")
class TestWordPress(Platform):
    name, others, tag_path, post_path = "wordpress", ["About"], "category/tides/", "log-0/"

    def test_an_author_means_only_their_posts(self, server, tmp_path):
        records = crawl(tmp_path, "site", "wordpress", server.url + "author/ivo/")
        assert_holds(records, server, server.posts[5::10])

    def test_plain_permalinks(self, server, tmp_path):
        php(server, "$wp_rewrite->set_permalink_structure('');")
        records = crawl(tmp_path, "site", "wordpress", server.url + "?tag=reports")
        assert_holds(records, server, [post for post in server.posts if post["pdf"]])
        assert all("?p=" in record["url"] for record in records.values())


@real("ghost")
class TestGhost(Platform):
    name, others, tag_path, post_path = "ghost", ["About this site"], "tag/tides/", "log-0/"

    def test_the_api_is_used_only_once_robots_txt_allows_it(self, server, tmp_path):
        assert not [path for path in server.requests() if "/api/content/" in path]
        server.allow_robots()
        assert_holds(crawl(tmp_path, "site", "ghost", server.url), server, server.posts, self.others)
        [key] = set(re.findall(r"/api/content/\S*key=(\w+)", " ".join(server.requests())))
        assert not any(key.encode() in file.read_bytes() for file in tmp_path.glob("crawl-data/*.*"))

    def test_a_tag_and_a_date_through_the_api(self, server, tmp_path):
        server.allow_robots()
        records = crawl(tmp_path, "site", "ghost", server.url + self.tag_path, "--since", "2024-03-01")
        assert_holds(records, server, server.posts[60::4])


@real("mediawiki")
class TestMediaWiki(Platform):
    name, others = "mediawiki", ["Main Page"]
    tag_path, post_path = "index.php/Category:Tides", "index.php/First_log"  # the second is a redirect


@real("wagtail")
def test_crawl_url_needs_no_adapter_on_wagtail(tmp_path):
    with running("wagtail") as server:
        assert_holds(crawl(tmp_path, "url", server.url), server, server.posts)
        with fetching_no_file(server, at_most=20):
            assert_holds(crawl(tmp_path, "url", server.url), server, server.posts)
