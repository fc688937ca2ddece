const main = document.querySelector("main");

async function api(path) {
  const response = await fetch(`/api/stories${path}`);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function time(published) {
  const style = { dateStyle: "long", timeStyle: "short", timeZone: "UTC" };
  return element("time", { dateTime: published }, new Date(published).toLocaleString("en-GB", style));
}

function card(story) {
  const cover = element("img", { src: story.thumbnail, alt: "", width: 600, height: 400 });
  return element("li", {},
    element("a", { href: `/stories/${story.slug}` }, cover, element("h2", {}, story.title)),
    element("p", {}, story.summary),
    element("p", { className: "details" }, `${story.section} · `, time(story.published)));
}

function figure(picture) {
  const thumbnail = element("img", { src: picture.thumbnail, alt: picture.alt, width: 600, height: 400 });
  return element("figure", {},
    element("a", { href: picture.original }, thumbnail),
    element("figcaption", {}, picture.caption));
}

async function showList() {
  const cards = element("ul", { className: "cards" });
  const more = element("button", { onclick: loadPage }, "Load more");
  let page = 0;
  async function loadPage() {
    const { stories, hasMore } = await api(`?page=${++page}`);
    cards.append(...stories.map(card));
    if (!hasMore) more.remove();
  }
  main.append(cards, more);
  await loadPage();
}

async function showStory(slug) {
  const [story, pictures] = await Promise.all([api(`/${slug}`), api(`/${slug}/pictures`)]);
  document.title = `${story.title} | The Saltmere Gazette`;
  document.documentElement.lang = story.language;
  main.append(element("article", {},
    element("h1", {}, story.title),
    element("p", { className: "details" },
      element("span", { className: "author" }, story.byline), " · ", time(story.published)),
    element("div", { innerHTML: story.html }),
    ...pictures.map(figure),
    ...story.documents.map((file) => element("p", {}, element("a", { href: file.url }, file.name)))));
}

const slug = location.pathname.split("/stories/")[1];
(slug ? showStory(slug) : showList()).catch((error) => main.append(error.message));
