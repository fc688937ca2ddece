"""An article's Markdown as HTML that runs nothing and loads nothing from outside the archive."""

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from crawler.model import Json
from crawler.web.rendering import render, web_address

_markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def article_html(record: Json) -> tuple[Markup, list[Json]]:
    """The text with its pictures in place, and the pictures that have no place in it."""
    by_address = {_markdown.normalizeLink(image["source_url"]): image for image in record["images"]}
    placed = set()
    if not record["markdown"]:
        paragraphs = (Markup("<p>{}</p>").format(text) for text in record["text"].split("\n\n"))
        return Markup().join(paragraphs), record["images"]
    tokens = _markdown.parse(record["markdown"])
    for token in (child for block in tokens for child in block.children or ()):
        if token.type == "image":
            image = by_address.get(str(token.attrs["src"]))
            token.type, token.content = "html_inline", render("picture", image=image) if image else ""
            placed.add(id(image))
        elif token.type == "link_open":
            _keep_to_the_web(token)
    for token in tokens:
        token.attrs.pop("style", None)  # a table's alignment, which the content security policy would refuse
    html = Markup(_markdown.renderer.render(tokens, _markdown.options, {}))
    return html, [image for image in record["images"] if id(image) not in placed]


def _keep_to_the_web(link: Token) -> None:
    address = web_address(str(link.attrs["href"]))
    link.attrs = {"href": address, "rel": "noreferrer"} if address else {}
