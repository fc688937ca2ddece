const { createElement: h, useState, useEffect } = React;
async function call(method, param) {
  const body = JSON.stringify({ method, partner: "web", timestamp: Date.now(), param });
  return (await getJson("/gateway", { method: "POST", headers: { "Content-Type": "application/json" }, body })).result;
}
const item = ({ itemId, material }) =>
  h("div", { key: itemId, className: "flow-item", onClick: () => (location.hash = `/p/${itemId}`) },
    h("img", { src: material.widgetImg }), h("div", { className: "name" }, material.widgetTitle));

function Flow() {
  const [{ items, ended }, set] = useState({ items: [] });
  const load = () => call("item.flow", { lastItemId: items.at(-1)?.itemId ?? 0 })
    .then(({ itemList }) => set({ items: [...items, ...itemList], ended: !itemList.length }));
  useEffect(() => void load(), []);
  return h("div", null, items.map(item), ended ? "没有更多了" : h("div", { className: "flow-more", style: { cursor: "pointer" }, onClick: load }, "查看更多"));
}

function Detail({ itemId }) {
  const [doc, set] = useState();
  useEffect(() => void call("item.detail", { itemId }).then(set), []);
  if (!doc) return "加载中…";
  document.title = `${doc.material.widgetTitle}-茶馆商业评论`;
  const node = ({ t, v }) => t == 1 ? h("p", null, v) : h("img", { src: `${v}@600w`, onClick: () => overlay(`<img src="${v}">`) });
  const save = async (resNo) => location.assign((await call("res.grant", { resNo })).signedUrl);
  return h("div", { className: "detail" }, h("h1", null, doc.material.widgetTitle),
    h("div", { className: "sub" }, `文｜${doc.penList.map((pen) => pen.nick).join("、")} · ${beijingTime(doc.gmtRelease * 1000)} · 阅读 ${doc.statRead}`),
    h("div", { className: "rich" }, ...doc.nodes.map(node)),
    ...doc.resList.map((file) => h("div", { className: "res" }, file.resName, h("button", { onClick: () => save(file.resNo) }, "下载"))));
}

function App() {
  const [hash, setHash] = useState(location.hash);
  const [rank, setRank] = useState([]);
  useEffect(() => {
    onhashchange = () => setHash(location.hash);
    call("item.rank", {}).then(({ itemList }) => setRank(itemList));
  }, []);
  const itemId = Number(hash.split("/p/")[1]);
  return h("div", { style: { display: "flex", gap: 30 } },
    h("div", { style: { flex: 1 } }, itemId ? h(Detail, { key: itemId, itemId }) : h(Flow)),
    h("div", { className: "side", style: { width: 280 } }, h("h3", null, "热门文章"), rank.map(item)));
}

ReactDOM.createRoot($("#root")).render(h(App));
