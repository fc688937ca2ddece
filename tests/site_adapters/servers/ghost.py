"""Ghost from npm, on MariaDB. It needs Node 22, and is installed once into the temporary folder."""

import json
import shutil
import tempfile
import urllib.request
from pathlib import Path

_VERSION = "6.52.1"
_PASSWORD = "Xk3-long-enough-9"


def start(server):
    source = _installed(server)
    shutil.copytree(source / "content", server.folder / "content")
    (server.folder / "package.json").symlink_to(source / "package.json")  # it looks for its version here
    connection = {"host": "127.0.0.1", "port": server.start_database(), "user": "root", "database": "site"}
    config = {
        "url": server.url,
        "server": {"host": "127.0.0.1", "port": server.port},
        "database": {"client": "mysql", "connection": connection},
        "paths": {"contentPath": str(server.folder / "content"), "urlCache": str(server.folder / "content/data")},
        "privacy": {"useTinfoil": True, "useStructuredData": True},
        "security": {"staffDeviceVerification": False},
        "mail": {"transport": "stub"},
        "logging": {"level": "info", "transports": ["stdout"]},
        **{script: {"url": f"{server.url}public/none.js"} for script in ("portal", "sodoSearch")},  # not from a CDN
    }
    (server.folder / "config.test.json").write_text(json.dumps(config))
    server.environment["NODE_ENV"] = "test"  # the only way to turn the update check off
    server.serve("node", source / "index.js")
    admin = _Admin(server)
    server.wait_for(lambda: admin.call("site/"))
    admin.seed()
    server.edit = admin.edit
    server.allow_robots = admin.allow_robots


def _installed(server):
    source = Path(tempfile.gettempdir()) / f"crawl-ghost-{_VERSION}"
    if not (source / "installed").exists():
        source.mkdir(exist_ok=True)
        archive = server.run("npm", "pack", "--silent", f"ghost@{_VERSION}").strip()
        server.run("tar", "xzf", archive, "--strip-components=1", "-C", source)
        registry = server.run("npm", "config", "get", "registry").strip()
        options = ["--prod", "--frozen-lockfile", "--ignore-scripts", "--registry", registry]
        server.run("npx", "-y", "pnpm@11.9.0", "install", *options, cwd=source)
        (source / "installed").touch()
    return source


class _Admin:
    def __init__(self, server):
        self.server = server
        self.opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())

    def call(self, path, data=None, method=None, content_type="application/json"):
        body = json.dumps(data).encode() if isinstance(data, dict) else data
        headers = {"content-type": content_type, "origin": self.server.url.rstrip("/")}
        request = urllib.request.Request(f"{self.server.url}ghost/api/admin/{path}", body, headers, method=method)
        with self.opener.open(request) as response:
            answer = response.read()  # a session is saved only as its answer ends
        return json.loads(answer) if answer.startswith(b"{") else None

    def upload(self, kind, name, mime_type):
        head = f'--edge\r\ncontent-disposition: form-data; name="file"; filename="{name}"\r\ncontent-type: {mime_type}'
        body = f"{head}\r\n\r\n".encode() + (self.server.folder / "uploads" / name).read_bytes() + b"\r\n--edge--\r\n"
        return self.call(f"{kind}/upload/", body, content_type="multipart/form-data; boundary=edge")[kind][0]["url"]

    def publish(self, **post):
        self.call("posts/?source=html", {"posts": [{"status": "published", **post}]})

    def seed(self):
        owner = {"name": "Mara Lind", "email": "mara@example.com", "password": _PASSWORD, "blogTitle": "Harbour log"}
        self.call("authentication/setup/", {"setup": [owner]})
        self.call("session/", {"username": owner["email"], "password": _PASSWORD})
        self.call("settings/", {"settings": [{"key": "cover_image", "value": None}]}, "PUT")  # it is on another site
        self.call(f"posts/{self.call('posts/slug/coming-soon/')['posts'][0]['id']}/", method="DELETE")
        for post in self.server.posts:
            html, fields = "".join(f"<p>{paragraph}</p>" for paragraph in post["paragraphs"]), {}
            picture = post["picture"] and self.upload("images", post["picture"], "image/jpeg")
            if picture and post["pdf"]:
                fields["feature_image"] = picture
            elif picture:
                html += f'<figure><img src="{picture}"><figcaption>The quay</figcaption></figure>'
            if post["pdf"]:
                html += f'<p><a href="{self.upload("files", post["pdf"], "application/pdf")}">The report</a></p>'
            fields |= {"slug": post["slug"], "published_at": post["time"][:19] + ".000Z", "tags": [post["tag"]]}
            self.publish(title=post["title"], html=html, **fields)
        self.publish(title="Locked", html="<p>For members.</p>", visibility="members")

    def allow_robots(self):
        """A theme's own robots.txt takes the place of Ghost's, which disallows the API."""
        (self.server.folder / "content/themes/source/robots.txt").write_text("User-agent: *\nDisallow:\n")
        self.call("themes/source/activate/", {}, "PUT")

    def edit(self, slug, sentence):
        post = self.call(f"posts/slug/{slug}/?formats=html")["posts"][0]
        change = {"html": f"{post['html']}<p>{sentence}</p>", "updated_at": post["updated_at"]}
        self.call(f"posts/{post['id']}/?source=html", {"posts": [change]}, "PUT")
