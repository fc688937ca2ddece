"""Whether a page has scripts that could add to what it shows."""

import re

from crawler.extract.page import Element, Page

_RUNS = re.compile(r"|module|.*(?:java|ecma)script|text/babel", re.IGNORECASE)
_ANALYTICS = re.compile(
    r"google-analytics\.com|googletagmanager\.com|googlesyndication\.com|doubleclick\.net|hm\.baidu\.com|cnzz\.com"
    r"|plausible\.io|usefathom\.com|cloudflareinsights\.com|hotjar\.com|clarity\.ms|mc\.yandex\.|stats\.wp\.com|gc\.zgo\.at"
    r"|scorecardresearch\.com|statcounter\.com|fbevents\.js|/(?:matomo|piwik|analytics|gtag|gtm|umami|plausible)(?:\.min)?\.js"
    r"|\b(?:gtag|ga|fbq)\(|\b(?:dataLayer|_paq|_gaq|_hmt|adsbygoogle)\b"
)
_BRINGS_CONTENT = re.compile(r"fetch\(|XMLHttpRequest|innerHTML|\.ajax\(|\$\(|querySelector|getElementById|import\b")
_LONGEST_SNIPPET = 2000


def is_scripted(page: Page) -> bool:
    return any(map(_may_add_content, page.tree.iter("script")))


def _may_add_content(script: Element) -> bool:
    if not _RUNS.fullmatch(script.get("type", "").strip()):
        return False
    if address := script.get("src"):
        return not _ANALYTICS.search(address)
    code = (script.text or "").strip()
    is_analytics = len(code) < _LONGEST_SNIPPET and _ANALYTICS.search(code) and not _BRINGS_CONTENT.search(code)
    return bool(code) and not is_analytics
