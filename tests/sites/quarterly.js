const { createElement: h, useState, useEffect } = React;
const HASHES = { River: "3fa1", Piece: "b70c", Essay: "e594" };
async function query(operationName, variables) {
  const extensions = JSON.stringify({ persistedQuery: { version: 1, sha256Hash: HASHES[operationName].repeat(16) } });
  return (await getJson(`/gql?${new URLSearchParams({ operationName, variables: JSON.stringify(variables), extensions })}`)).data;
}
const promo = ({ hed, dek, uri }) => h("div", { key: uri, className: "css-1x9" }, h("a", { href: uri }, h("h3", null, hed)), dek);

function art({ assetId, legend }) {
  const at = (width) => `${ENV.imageHost}/photos/${assetId}/w_${width}/image.jpg`;
  return h("figure", null, h("img", { src: at(600), srcSet: `${at(600)} 1x, ${at(1200)} 2x`, alt: legend }), h("figcaption", null, legend));
}

function River() {
  const [{ promos, resumeFrom }, set] = useState({ promos: [], resumeFrom: null });
  const load = () => query("River", { from: resumeFrom }).then(({ river }) => set({ ...river, promos: [...promos, ...river.promos] }));
  useEffect(() => void load(), []);
  return h("main", null, h("h1", null, "Ideas"), promos.map(promo), resumeFrom && h("button", { onClick: load }, "Show more"));
}

function Piece() {
  const [piece, setPiece] = useState();
  const [frames, setFrames] = useState([]);
  useEffect(() => void query("Piece", { uri: location.pathname }).then(async ({ piece }) => {
    setPiece(piece);
    if (piece.essayRef) setFrames((await query("Essay", { ref: piece.essayRef })).essay.frames);
  }), []);
  if (!piece) return null;
  document.title = `${piece.hed} | Meridian Quarterly`;
  const parts = { GRAF: ({ runs }) => h("p", null, ...runs), ART: art, RECIRC: ({ promos }) => h("aside", null, "Read next", promos.map(promo)) };
  return h("article", null, h("h1", null, piece.hed),
    h("address", null, `By ${new Intl.ListFormat("en").format(piece.contributors.map((person) => person.displayName))}`),
    h("div", null, longDate(piece.firstLive)),
    h("section", null, ...piece.flow.map((part) => parts[part.kind](part)), ...frames.map(art)),
    ...piece.sourceDocs.map(({ docId }) => h("button", { onClick: () => location.assign(`/documents/${docId}/original`) }, "Download PDF")));
}

ReactDOM.createRoot($("#mount")).render(h(location.pathname == "/" ? River : Piece));
