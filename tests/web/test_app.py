import io
import socket

import pytest
from PIL import Image

from crawler.errors import CrawlError
from crawler.settings import Settings
from crawler.store.database import Database
from crawler.web.app import serve
from tests.stocked import jpeg
from tests.web.conftest import get, serving


def test_only_this_machine_s_names_are_answered_and_only_for_reading(dashboard):
    assert dashboard.get("/", host="localhost:8000").status == 200
    for path in ("/", f"/files/{dashboard.photo.sha256}", "/static/style.css"):
        assert dashboard.get(path, host="rebound.example").status == 400
    assert dashboard.get("/articles", "POST").status == 405


def test_originals_are_served_as_stored_and_thumbnails_are_small(dashboard):
    assert dashboard.get(f"/files/{dashboard.photo.sha256}").body == jpeg(1)
    for picture in (dashboard.photo, dashboard.drawing):
        thumbnail = Image.open(io.BytesIO(dashboard.get(f"/thumbnails/small/{picture.sha256}").body))
        assert (thumbnail.format, thumbnail.size) == ("JPEG", (480, 320))
    assert "/files/" not in dashboard.get("/pictures").text


def test_crawled_markup_is_only_ever_a_download(dashboard):
    for file in (dashboard.drawing, dashboard.page):
        headers = dashboard.get(f"/files/{file.sha256}?name=a%0D%0Ab%22.svg").headers
        assert headers["content-type"] == "application/octet-stream"
        assert headers["content-disposition"] == "attachment; filename*=UTF-8''a%0D%0Ab%22.svg"
        assert headers["content-security-policy"].startswith("sandbox")


@pytest.mark.parametrize(
    ("path", "status", "says"),
    [
        ("/articles/none", 404, "Not found"),
        ("/articles/{quay}/versions/99", 404, "Not found"),
        ("/articles/{quay}/attachments/1", 404, "Not found"),
        ("/files/%00", 404, "Not found"),
        ("/thumbnails/small/{report.sha256}", 404, "Not found"),
        ("/source?site=none", 404, "Not found"),
        ("/articles?page=-1", 400, "whole number"),
        ("/articles?page=999999999999", 200, "Previous"),
        ("/articles?since=soon", 200, "not a date"),
        ("/articles?q=%22%00(", 200, "Nothing matches"),
        ("/report?date=0001-01-01", 400, "out of range"),
        ("/report?date=2001-01-01", 200, "No crawl ran"),
    ],
)
def test_a_wrong_address_gets_a_sentence(dashboard, path, status, says):
    response = dashboard.get(path.format(**vars(dashboard)))
    assert (response.status, says in response.text) == (status, True)


def test_an_empty_archive_says_so_on_every_page(tmp_path):
    with Database(Settings(data=tmp_path), create=True), serving(tmp_path) as origin:
        for path in ("/", "/articles", "/pictures", "/duplicates", "/sources", "/icons", "/report"):
            assert "card empty" in get(origin, path).text, path


def test_a_port_that_is_taken_is_named(tmp_path):
    settings = Settings(data=tmp_path)
    with Database(settings, create=True), socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(CrawlError, match=f"Cannot listen on port {port}"):
            serve(settings, port, print)
