async function load(url) {
  const table = (await getJson(url)).nodes[1].data;
  const revive = (n, v = table[n]) => Array.isArray(v) ? v.map((m) => revive(m))
    : v && typeof v == "object" ? Object.fromEntries(Object.entries(v).map(([k, m]) => [k, revive(m)])) : v;
  return revive(0);
}
const painted = (url, width, height, extra = "") => `<div ${extra} style="width:${width}px;height:${height}px;background-size:cover;background-image:url('${url}')"></div>`;
const card = (c) => `<div class="card"><a href="/story/${c.slug}">${painted(c.cover, 120, 80)}${c.headline}</a></div>`;

async function archive() {
  const { years, posts } = await load("/__data.json?x-sveltekit-invalidated=01");
  $("main").innerHTML = `<select aria-label="Year">${each(years, (y) => `<option>${y}</option>`)}</select><section>${each(posts, card)}</section>`;
  $("select").onchange = async ({ target }) =>
    ($("section").innerHTML = each((await load(`/__data.json?year=${target.value}&x-sveltekit-invalidated=01`)).posts, card));
}

async function story() {
  const post = await load(`${location.pathname}/__data.json?x-sveltekit-invalidated=01`);
  $("main").innerHTML = `<article><h1>${post.headline}</h1>
    <div class="byline">${painted(post.byline.photo, 64, 64)}By ${post.byline.name} · ${longDate(post.publishedAt)}</div>
    ${each(post.parts, (p) => p.alt ? painted(p.full, 600, 400, `role="img" aria-label="${p.alt}"`) : `<p>${p}</p>`)}
    ${each(post.files, (f) => `<button data-file="${f.fileId}">Download PDF</button>`)}
    <small>Last updated <time datetime="${post.updatedAt}">${longDate(post.updatedAt)}</time></small></article>
    <aside><h3>Read next</h3>${each(post.related, card)}</aside>`;
  onClick("[role=img]", (div) => overlay(`<img src="${post.parts.find((p) => p.full && div.style.backgroundImage.includes(p.full)).preview}">`));
  onClick("[data-file]", (b) => (location.href = `/api/v2/download?id=${b.dataset.file}`));
}

location.pathname == "/" ? archive() : story();
