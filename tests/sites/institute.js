const markdown = (text) =>
  each(text.split("\n\n"), (block) => `<p>${block.replace(/!\[(.*?)\]\((.*?)\)/g, '<img alt="$1" src="$2" loading="lazy">')}</p>`);

async function search(number) {
  const body = JSON.stringify({ requests: [{ indexName: "publications_date_desc", params: `hitsPerPage=12&page=${number}&query=` }] });
  const url = `/1/indexes/all/queries?x-search-key=${$('meta[name="search-key"]').content}`;
  const [{ hits, page, nbPages }] = (await xhr("POST", url, body, { "Content-Type": "application/x-www-form-urlencoded" })).results;
  $("main").innerHTML = `<h1>Publications</h1><ol>${each(hits, (hit) => `<li class="ais-Hits-item"><a href="${hit.permalink}">${hit.name}</a>
    <p>${hit.content.slice(0, 140)}…</p></li>`)}</ol>Page ${page + 1} of ${nbPages}
    ${page + 1 < nbPages ? `<a href="#" aria-label="Next" data-page="${page + 1}">›</a>` : ""}`;
}

async function publication(slug) {
  const [{ attributes: paper }] = (await getJson(`/cms/api/publications?filters[slug][$eq]=${slug}&populate=*`)).data;
  const people = paper.experts.data.map((person) => person.attributes);
  document.title = `${paper.title} | Halden Institute`;
  $("main").innerHTML = `<h1>${paper.title}</h1><div class="flex gap-2">By ${people.map((p) => `<a href="/experts">${p.fullName}</a>`).join(", ")}
    · ${longDate(paper.publishedAt)}</div><button>Cite</button> <button>Share</button>
    ${paper.download.data ? `<a href="${paper.download.data.attributes.url}">Download the paper</a>` : ""}
    <div class="prose">${paper.body ? markdown(paper.body) : paper.importedHtml}</div>
    <section class="mt-8"><h3>About the authors</h3>${each(people, (p) => `<p>${p.bio}</p>`)}</section>`;
}

onClick("[data-page]", (link, event) => (event.preventDefault(), search(Number(link.dataset.page))));
if (location.pathname == "/") search(0);
else if (location.pathname != "/experts") publication(location.pathname.split("/").pop());
