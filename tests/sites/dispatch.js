const { createElement: h, useState, useEffect } = React;
const source = async (name, query) =>
  (await getJson(`/pf/api/v3/fetch/${name}?query=${encodeURIComponent(JSON.stringify(query))}&d=214&_website=meridian`)).result;
const card = (a) => h("li", { key: a.canonical_url }, h("img", { src: a.thumb, alt: "" }), h("a", { href: a.canonical_url }, a.basic_headline));
const photo = ({ resizer_url: url, alt_text: alt }) =>
  h("figure", null, h("img", { src: `${url}?size=600`, srcSet: [360, 600, 1200].map((w) => `${url}?size=${w} ${w}w`).join(), sizes: "600px", alt }));

function Section({ name, teaser }) {
  const [{ cards, total }, set] = useState({ cards: [], total: 0 });
  const load = async () => {
    const result = await source("by-section", { section_id: `/${name}`, offset: cards.length, size: teaser ? 4 : 9 });
    set({ cards: [...cards, ...result.articles], total: result.pagination.total_size });
  };
  useEffect(() => void load(), []);
  return h("section", null, h("h2", null, h("a", { href: `/${name}/` }, name.toUpperCase())), h("ul", null, cards.map(card)),
    !teaser && cards.length < total && h("button", { onClick: load }, "Load more articles"));
}

function Slideshow({ slides }) {
  const [n, go] = useState(0);
  return h("div", null, photo(slides[n]), h("button", { "aria-label": "Next slide", onClick: () => go((n + 1) % slides.length) }, `${n + 1}/${slides.length} ›`));
}

const ELEMENTS = {
  paragraph: (e) => h("div", { "data-testid": "paragraph", style: { margin: "1em 0" } }, e.content),
  image: photo,
  gallery: (e) => h(Slideshow, { slides: e.content_elements }),
  document: (e) => h("a", { href: e.url }, "Source document"),
};

function Story({ story }) {
  const [popular, set] = useState([]);
  useEffect(() => void source("most-read", {}).then((result) => set(result.articles)), []);
  return h("main", null,
    h("article", null, h("h1", null, story.basic_headline),
      h("div", null, `By ${story.credits.by.map((person) => person.name).join(" and ")}`),
      h("span", null, new Date(story.display_time).toUTCString()),
      h("div", null, h("button", null, "Share"), h("button", null, "Save")),
      h("div", null, ...story.content_elements.map((e) => ELEMENTS[e.type](e)))),
    h("aside", null, h("h2", null, "Read next"), h("ul", null, popular.map(card))));
}

function App() {
  if (window.Engine) return h(Story, { story: Engine.content });
  if ($('meta[content="about"]')) return h("main", null, h("h1", null, "About us"), h("p", null, "We report from forty bureaus."));
  const name = location.pathname.split("/")[1];
  return name ? h(Section, { name }) : ["world", "business", "markets"].map((key) => h(Section, { key, name: key, teaser: true }));
}

ReactDOM.createRoot($("#app")).render(h(App));
navigator.sendBeacon("/b/collect", JSON.stringify({ page: location.href, title: document.title }));
