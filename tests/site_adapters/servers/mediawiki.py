"""Debian's MediaWiki on SQLite and PHP's own web server."""

from pathlib import Path
from xml.sax.saxutils import escape

_SOURCE = Path("/usr/share/mediawiki")


def start(server):
    def maintain(script, *arguments):
        server.run("php", _SOURCE / f"maintenance/{script}.php", *arguments)

    def publish(pages):
        (server.folder / "pages.xml").write_text(f"<mediawiki>{''.join(_page(*page) for page in pages)}</mediawiki>")
        maintain("importDump", "--username-prefix=", "pages.xml")

    def edit(slug, sentence):
        post = next(post for post in server.posts if post["slug"] == slug)
        publish([(post["title"], f"{_wikitext(post)}\n\n{sentence}", "2025-01-01T00:00:00")])

    www, data = server.folder / "www", server.folder / "data"
    (www / "images").mkdir(parents=True)
    data.mkdir()
    for part in (*_SOURCE.glob("*.php"), _SOURCE / "resources", _SOURCE / "skins"):
        (www / part.name).symlink_to(part)
    place = ["--dbpath", data, "--confpath", data, "--server", server.url.rstrip("/"), "--scriptpath", ""]
    maintain("install", "--dbtype", "sqlite", *place, "--pass", "harbour-test-pass", "Harbour", "Mara Lind")
    with (data / "LocalSettings.php").open("a") as settings:
        settings.write("$wgPingback = $wgUseImageMagick = false; $wgEnableUploads = true; $wgJobRunRate = 0;")
        settings.write(f"$wgFileExtensions[] = 'pdf'; $wgUploadDirectory = '{www}/images';")
    server.environment |= {"MW_CONFIG_FILE": str(data / "LocalSettings.php"), "PHP_CLI_SERVER_WORKERS": "2"}
    maintain("importImages", "uploads")
    pages = [(post["title"], _wikitext(post), post["time"]) for post in server.posts]
    others = {"First log": "#REDIRECT [[Harbour log 0]]", "Talk:Harbour log 0": "Is this right?"}
    others["Category:Tides"] = "What the water did."
    publish(pages + [(title, text, "2024-06-01T00:00:00") for title, text in others.items()])
    maintain("runJobs")
    server.serve("php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{server.port}", "-t", www)
    server.edit = edit


def _wikitext(post):
    first, *rest = post["paragraphs"]
    picture = post["picture"] and f"[[File:{post['picture']}|thumb|The quay]]"
    link = ("Media", "File", ":File")[int(post["slug"].partition("-")[2]) % 3]  # each way of linking to a file
    pdf = post["pdf"] and f"[[{link}:{post['pdf']}|The report]]"
    return "\n\n".join(filter(None, [first, "== Later ==", *rest, picture, pdf, f"[[Category:{post['tag']}]]"]))


def _page(title, text, time):
    author = "<contributor><username>Mara Lind</username></contributor>"
    revision = f"<timestamp>{time[:19]}Z</timestamp>{author}<text>{escape(text)}</text>"
    return f"<page><title>{title}</title><revision>{revision}</revision></page>"
