const card = (c) => `<div class="card"><a href="/story/${c.slug}"><img src="${c.cover}">${c.headline}</a></div>`;
const markdown = (text) => each(text.split("\n\n"), (line) => `<p>${line.replace(/^!\[(.*)\]\((.*)\)$/, '<img alt="$1" src="$2" width="600">')}</p>`);

async function show() {
  const { data } = (await getJson(`/page-data${location.pathname == "/" ? "/index" : location.pathname}/page-data.json`)).result;
  if (data.allPost) return ($("main").innerHTML = `${each(data.allPost.nodes, card)}<a href="/sitemap-index.xml">Sitemap</a>`);
  const { frontmatter: front, html, legacy } = data.post;
  $("main").innerHTML = `<article><h1>${front.title}</h1><p class="byline">By ${front.author} · ${longDate(front.date)}</p>
    <div class="prose">${legacy ? markdown(legacy.body) : html}</div>
    ${each(front.downloads, (f) => `<a href="${f.publicURL}">Report</a>`)}<small>Reviewed ${longDate(front.lastmod)}</small></article>`;
}

if (!cookie("consent")) {
  append(document.body, '<div role="dialog" style="position:fixed;inset:0;background:#fffe;padding:30vh"><p>We use cookies.</p><button>Accept all</button></div>');
  onClick("[role=dialog] button", (b) => { document.cookie = "consent=1; path=/"; b.parentNode.remove(); });
}
show();
