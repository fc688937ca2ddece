const card = (c) => `<div class="card"><a href="/story/${c.slug}"><img src="${c.cover}">${c.headline}</a></div>`;
function feed() {
  $("main").innerHTML = "<section></section><button>Load more</button>";
  const more = async () => {
    $("button").disabled = true;
    const { rows } = await getJson(`/api/v2/posts?offset=${$("section").children.length}&limit=25&t=${Date.now()}`);
    append($("section"), each(rows, card));
    rows.length ? ($("button").disabled = false) : $("button").remove();
  };
  onClick("button", more);
  more();
}

async function story(slug) {
  const post = await getJson(`/api/v2/posts/${slug}`);
  const slides = post.layout?.slides ?? post.photos;
  let n = 0;
  $("main").innerHTML = `<article><h1>${post.headline}</h1>
    <p class="byline"><img src="${post.byline.photo}" width="96"> By <span class="author">${post.byline.name}</span></p>
    <p class="dates">Updated <time datetime="${post.updatedAt}">${longDate(post.updatedAt)}</time> ·
      Published <time datetime="${post.publishedAt}">${longDate(post.publishedAt)}</time></p>
    ${slides.length ? `<figure><img src="${slides[0].sizes.thumb}"><button class="next" aria-label="Next picture">›</button></figure>` : ""}
    <div>${post.layout ? each(post.layout.paragraphs, (p) => `<p>${p}</p>`) : post.bodyHtml}</div>
    ${each(post.files, (f) => `<button data-file="${f.fileId}">Download PDF</button>`)}</article>
    <aside><h3>Read next</h3>${each(post.related, card)}</aside>`;
  onClick(".next", () => ($("figure img").src = slides[++n % slides.length].sizes.thumb));
  onClick("[data-file]", (b) => (location.href = `/api/v2/download?id=${b.dataset.file}`));
}

location.pathname == "/" ? feed() : story(location.pathname.split("/").pop());
