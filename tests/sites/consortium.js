const [, section, slug] = location.pathname.split("/");

async function loadPosts(number) {
  const response = await fetch(`/wp-json/wp/v2/posts?_fields=id,link,title&page=${number}`);
  append($("#posts"), each(await response.json(), (post) => `<li class="post"><a href="${post.link}">${post.title.rendered}</a></li>`));
  $("#more").hidden = number >= response.headers.get("X-WP-TotalPages");
  $("#more").onclick = () => loadPosts(number + 1);
}

async function showPost() {
  const [post] = await getJson(`/wp-json/wp/v2/posts?slug=${slug}&_embed=1`);
  $("#primary").innerHTML = `<article><h1>${post.title.rendered}</h1><div class="entry-meta">Posted on ${longDate(`${post.date_gmt}Z`)}
    by ${post._embedded.author[0].name}</div><div class="entry-content">${post.content.rendered}</div></article>`;
}

if (section == "insights" && slug) showPost();
else if (section == "insights") {
  $("#primary").innerHTML = '<h1>Insights</h1><ul id="posts"></ul><button id="more" hidden>Load more</button>';
  loadPosts(1);
}
onClick("[data-orig-file]", (image) => overlay(`<img src="${image.dataset.origFile}">`));
for (const image of document.querySelectorAll("[data-lazy-src]")) whileInView(image, () => void (image.src = image.dataset.lazySrc));
