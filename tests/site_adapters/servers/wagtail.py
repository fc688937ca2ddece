"""A Wagtail project with a paged index, a sitemap and no API. The `wagtail` command must be on PATH."""

import shutil
from pathlib import Path

_MODELS = """
from django.core.paginator import Paginator
from wagtail.fields import RichTextField

class Post(Page):
    body = RichTextField()
    image = models.ForeignKey("wagtailimages.Image", models.PROTECT, null=True, blank=True)
    pdf = models.ForeignKey("wagtaildocs.Document", models.PROTECT, null=True, blank=True)

def index_context(self, request):
    posts = Paginator(Post.objects.live().order_by("-first_published_at"), 10).get_page(request.GET.get("page"))
    return {"page": self, "posts": posts}

HomePage.get_context = index_context
"""
_URLS = """
from wagtail.contrib.sitemaps.views import sitemap
urlpatterns.insert(0, path("sitemap.xml", sitemap))
"""
_FRAME = """{%% extends "base.html" %%}{%% load wagtailcore_tags wagtailimages_tags %%}{%% block content %%}
<header><nav><a href="/">Harbour log</a></nav></header><main>%s</main><footer>Made with Wagtail</footer>
{%% endblock %%}"""
_INDEX = """<h1>Latest</h1>{% for post in posts %}<div class="card">
{% if post.image %}{% image post.image fill-160x100 %}{% endif %}
<h2><a href="{% pageurl post %}">{{ post.title }}</a></h2><p>{{ post.first_published_at|date }}</p>
<p>{{ post.body|striptags|truncatewords:20 }}</p></div>{% endfor %}
{% if posts.has_next %}<a href="?page={{ posts.next_page_number }}">Next</a>{% endif %}"""
_POST = """<article><h1>{{ page.title }}</h1>
<p>By Mara Lind, <time datetime="{{ page.first_published_at|date:'c' }}">{{ page.first_published_at|date }}</time></p>
{% if page.image %}<figure><a href="{{ page.image.file.url }}">{% image page.image width-800 %}</a>
<figcaption>The quay</figcaption></figure>{% endif %}{{ page.body|richtext }}
{% if page.pdf %}<p><a href="{{ page.pdf.url }}">The report</a></p>{% endif %}</article>"""
_SEED = """
import json
from django.core.files.images import ImageFile

def upload(model, name):
    return name and model.objects.create(title=name, file=ImageFile(open(f"../uploads/{name}", "rb"), name))

Site.objects.update(hostname="127.0.0.1", port=%d)
for post in json.load(open("../posts.json")):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in post["paragraphs"])
    page = Post(title=post["title"], slug=post["slug"], body=body, image=upload(Image, post["picture"]))
    page.pdf = upload(Document, post["pdf"])
    page.first_published_at = page.last_published_at = post["time"]
    HomePage.objects.get().add_child(instance=page)
"""


def start(server):
    server.run("wagtail", "start", "cms")
    project = server.folder / "cms"
    manage = [Path(shutil.which("wagtail")).resolve().with_name("python"), "manage.py"]
    settings = 'INSTALLED_APPS += ["django.contrib.sitemaps"]; WAGTAIL_ENABLE_UPDATE_CHECK = False\n'
    for name, addition in {"home/models.py": _MODELS, "cms/urls.py": _URLS, "cms/settings/dev.py": settings}.items():
        (project / name).write_text((project / name).read_text() + addition)
    for name, main in {"home_page": _INDEX, "post": _POST}.items():
        (project / f"home/templates/home/{name}.html").write_text(_FRAME % main)
    server.run(*manage, "makemigrations", cwd=project)
    server.run(*manage, "migrate", cwd=project)
    server.run(*manage, "shell", "-c", _SEED % server.port, cwd=project)
    server.serve(*manage, "runserver", f"127.0.0.1:{server.port}", "--noreload", cwd=project)
