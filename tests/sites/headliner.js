const card = (c) => `<div class="card"><a href="/story/${c.slug}"><img src="${c.cover}">${c.headline}</a></div>`;
const { posts, pages, post, more } = JSON.parse($("#__NEXT_DATA__").textContent).props.pageProps;
const blocks = {
  text: (b) => `<p>${b.text}</p>`,
  image: (b) => `<figure><img src="${b.url}" alt="${b.text}" loading="lazy"></figure>`,
  partner: (b) => `<div class="slot"><small>Advertisement</small><a rel="sponsored" href="/account/open"><img src="${b.url}" width="600" alt="${b.text}"></a></div>`,
  gallery: (b) => `<figure><img src="${b.urls[0]}"><button aria-label="Next picture">›</button></figure>`,
};

if (post) {
  $("main").innerHTML = `<article>${post.hero ? `<img class="hero" src="${post.hero}" width="900">` : ""}<h1>${post.title}</h1>
    <p>Published ${beijingTime(post.date)} SGT · Updated ${beijingTime(post.modified)} SGT</p>
    <div class="body">${each(post.blocks, (b) => blocks[b.type](b))}
    ${each(post.papers, (href) => `<a href="${href}">Read the report</a>`)}
    <div class="byline">Written by ${each(post.people, (p) => `<div><img src="${p.image}" width="120" style="border-radius:50%"> <span class="author">${p.name}</span></div>`)}</div>
    </div></article><aside><h3>Read next</h3>${each(more, card)}</aside>`;
  let n = 0;
  onClick("figure button", (b) => (b.previousSibling.src = post.blocks.at(-1).urls[++n % post.blocks.at(-1).urls.length]));
} else {
  let page = 1;
  $("main").innerHTML = `<section>${each(posts, card)}</section><hr>`;
  whileInView($("hr"), async () => {
    append($("section"), each((await getJson(`/_next/data/k3Fq9/index.json?page=${++page}`)).pageProps.posts, card));
    return page < pages;
  });
}
