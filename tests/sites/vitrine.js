const { createElement: h, useState, useEffect } = React;
const hit = ({ _id, _source: s }) =>
  h("a", { key: _id, className: "hit", href: `/collection/object/${_id}/${s.urlName}` }, h("img", { src: s.preview, alt: "" }), s.primaryTitle);

function useJson(url) {
  const [data, set] = useState();
  useEffect(() => void getJson(url).then(set), [url]);
  return data;
}

function Results() {
  const [{ hits, total }, set] = useState({ hits: [], total: 0 });
  const load = async () => {
    const body = JSON.stringify({ size: 18, sort: [{ issued: "desc" }, "id"], search_after: hits.at(-1)?.sort });
    const found = (await getJson("/api/objects/_search", { method: "POST", headers: { "Content-Type": "application/json" }, body })).hits;
    set({ hits: [...hits, ...found.hits], total: found.total.value });
  };
  useEffect(() => void load(), []);
  return h("div", null, h("h1", null, `${total} objects`), hits.map(hit), hits.length < total && h("button", { onClick: load }, "Show 18 more"));
}

function Viewer({ url }) {
  const [n, go] = useState(0);
  const items = useJson(url)?.items;
  if (!items) return null;
  const at = (size) => `${items[n].service[0].id}/full/${size}/0/default.jpg`;
  return h("figure", null, h("img", { src: at("600,"), alt: items[n].label.en[0], width: 600, height: 400 }),
    h("button", { "aria-label": "Next image", onClick: () => go((n + 1) % items.length) }, `${n + 1} of ${items.length} ›`),
    h("a", { href: at("max"), target: "_blank" }, "Full size"));
}

function Exhibit({ id }) {
  const record = useJson(`/api/objects/${id}`);
  if (!record) return "Loading";
  const { titles: [{ value: title }], catalogueEntry: entry } = record;
  document.title = `${title} | Aldermoor Museum`;
  return h("div", null,
    h("article", null, h("h1", null, title), record.manifest && h(Viewer, { url: record.manifest }),
      h("p", { className: "note" }, `Entry by ${entry.writtenBy}, published ${longDate(entry.issued)}`),
      h("div", null, ...entry.text.split("\n\n").map((text) => h("p", null, text))),
      ...record.resources.map(({ href, label }) => h("a", { href }, `${label} (PDF)`))),
    h("section", null, h("h2", null, "You may also like"), record.seeAlso.map(hit)));
}

const objectId = location.pathname.split("/")[3];
if (location.pathname != "/visit") ReactDOM.createRoot($("#root")).render(objectId ? h(Exhibit, { id: objectId }) : h(Results));
