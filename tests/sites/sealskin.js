async function api(url) {
  const stamp = String(Math.floor(Date.now() / 1000));
  const sum = [...(stamp + url)].reduce((n, c) => (n * 131 + c.charCodeAt(0)) % 2147483629, 7);
  return JSON.parse((await (await fetch(url, { headers: { "X-Sign": `${stamp}.${sum}` } })).text()).slice(6));
}
const card = (c) => `<div class="card"><a href="#/story/${c.slug}"><img src="${c.cover}">${c.headline}</a></div>`;

async function feed(page) {
  const { items, hasMore } = await api(`/api/v2/posts?page=${page}`);
  $("main").innerHTML = `${each(items, card)}<button ${hasMore ? "" : "disabled"}>Next</button>`;
  $("main button").onclick = () => feed(page + 1);
}

function carousel(place, slides) {
  if (!slides.length) return;
  let n = 0;
  place.innerHTML = `<img src="${slides[0].original}" width="600" style="cursor:zoom-in"><button aria-label="Next picture">›</button>`;
  $("button", place).onclick = () => ($("img", place).src = slides[(n = (n + 1) % slides.length)].original);
  $("img", place).onclick = () => overlay(`<img src="${slides[n].lowres}">`);
}

async function story(slug) {
  const { post } = await api(`/api/v2/posts/${slug}`);
  const slides = await api(`/api/v2/media?post=${post.id}`);
  $("main").innerHTML = `<story-view></story-view><aside><h3>Read next</h3>${each(post.related, card)}</aside>`;
  const root = $("story-view").attachShadow({ mode: "open" });
  root.innerHTML = `<article><h1>${post.headline}</h1><p class="byline"><img src="${post.byline.photo}" width="40"> By ${post.byline.name} ·
    <time datetime="${post.publishedAt}">${longDate(post.publishedAt)}</time></p><figure></figure><div>${post.bodyHtml}</div>
    ${post.galleryId ? '<figure id="album"><button id="open">View gallery</button></figure>' : ""}
    ${each(post.files, (f) => `<button data-file="${f.fileId}">Download PDF</button>`)}</article>`;
  carousel($("figure", root), slides);
  onClick("#open", async () => carousel($("#album", root), (await api(`/api/v2/galleries/${post.galleryId}`)).slides), root);
  onClick("[data-file]", (b) => (location.href = `/api/v2/download?id=${b.dataset.file}`), root);
}

function route() {
  $("main").innerHTML = "Loading…";
  location.hash.startsWith("#/story/") ? story(location.hash.split("/").pop()) : feed(1);
}
addEventListener("hashchange", route);
route();
