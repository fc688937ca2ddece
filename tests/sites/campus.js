const { createElement: h, useState, useEffect } = React;
const api = (url) => getJson(url, { headers: { Accept: "application/vnd.api+json" } });
const teaser = ({ id, attributes: a }) =>
  h("div", { key: id, className: "teaser" }, h("h3", null, h("a", { href: a.path.alias }, a.title)), longDate(a.created));

function component({ attributes: { field_text: text, uri } }) {
  if (text) return h("div", { className: "paragraph", dangerouslySetInnerHTML: { __html: text.processed } });
  const src = uri.value.replace("public://", "/sites/default/files/styles/wide/public/");
  return h("figure", null, h("a", { href: uri.url }, h("img", { src, alt: "" })));
}

function Listing() {
  const [{ nodes, next }, set] = useState({ nodes: [] });
  const load = (url) => api(url).then(({ data, links }) => set({ nodes: [...nodes, ...data], next: links.next?.href }));
  useEffect(() => void load("/jsonapi/node/news?sort=-created&page[limit]=12"), []);
  return h("div", null, h("h1", null, "News"), nodes.map(teaser), next && h("button", { onClick: () => load(next) }, "More news"));
}

function News() {
  const [reply, set] = useState();
  useEffect(() => {
    getJson(`/router/translate-path?path=${encodeURIComponent(location.pathname)}`)
      .then(({ entity }) => api(`/jsonapi/node/news/${entity.uuid}?include=field_writers,field_components,field_documents,field_related`))
      .then(set);
  }, []);
  if (!reply) return null;
  const { attributes, relationships } = reply.data;
  const field = (name) => relationships[name].data.map(({ id }) => reply.included.find((item) => item.id == id));
  document.title = `${attributes.title} | Westmere University`;
  return h("div", null,
    h("article", null, h("h1", null, attributes.title),
      h("p", { className: "submitted" }, `Written by ${field("field_writers").map((p) => p.attributes.title).join(", ")} | ${longDate(attributes.created)}`),
      ...field("field_components").map(component),
      ...field("field_documents").map((file) => h("span", { className: "file" }, h("a", { href: file.attributes.uri.url }, "Read the study")))),
    h("aside", null, h("h2", null, "Read next"), field("field_related").map(teaser)));
}

if (location.pathname != "/about-us") ReactDOM.createRoot($("#content")).render(h(location.pathname == "/" ? Listing : News));
