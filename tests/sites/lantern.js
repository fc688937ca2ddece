const QUERIES = {
  Timeline: "query Timeline($window: Window!) { timeline(window: $window) { totalCount nodes { pieceNo topic poster } } }",
  Ranking: "query Ranking { ranking { pieceNo topic poster } }",
  Piece: "query Piece($no: ID!) { piece(no: $no) { pieceNo topic poster writer { nick face } onlineTime units enclosures { displayName uri } } }",
};
async function ask(operations) {
  sessionStorage.sid ??= (await getJson("/passport/anonymous", { method: "POST" })).session.sid;
  const response = await fetch("/bff/gql", {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Session-Id": sessionStorage.sid },
    body: JSON.stringify(Object.entries(operations).map(([name, variables]) => ({ operationName: name, variables, query: QUERIES[name] }))),
  });
  if (response.status != 401) return Object.assign({}, ...(await response.json()).map((r) => r.data));
  sessionStorage.removeItem("sid");
  return ask(operations);
}
function entries(parent, items) {
  for (const item of items) {
    append(parent, `<div class="entry"><img src="${item.poster}"><span>${item.topic}</span></div>`);
    parent.lastChild.onclick = () => (location.href = `/p/${item.pieceNo}`);
  }
}
const unit = (u) =>
  u.kind == "CHAPTER" ? `<section>${each(u.units, unit)}</section>`
  : u.kind == "PIC" ? `<img src="${u.object.uri}!w600">` : `<p>${each(u.spans, (s) => `<span>${s.t}</span>`)}</p>`;

async function read(no) {
  const { piece, ranking } = await ask({ Ranking: {}, Piece: { no } });
  document.title = `${piece.topic}-灯塔商业评论`;
  $("main").innerHTML = `<div><h1>${piece.topic}</h1><div class="meta"><img src="${piece.writer.face}" width="32">
    <span class="author">${piece.writer.nick}</span> <span>${beijingTime(piece.onlineTime)}</span></div>
    <div class="rich">${each(piece.units, unit)}</div>${each(piece.enclosures, (f) => `<a href="${f.uri}">${f.displayName}</a>`)}</div>
    <aside><h3>热门榜单</h3></aside>`;
  entries($("aside"), ranking);
  onClick(".rich img", (img) => overlay(`<img src="${img.src.replace("!w600", "")}">`));
}
function home() {
  let skip = 0;
  $("main").innerHTML = '<div id="list"></div><button id="more">查看更多</button>';
  ($("#more").onclick = async () => {
    $("#more").disabled = true;
    const { timeline } = await ask({ Timeline: { window: { skip, take: 12 } } });
    entries($("#list"), timeline.nodes);
    skip += timeline.nodes.length;
    Object.assign($("#more"), { disabled: false, hidden: skip >= timeline.totalCount });
  })();
}
location.pathname == "/" ? home() : read(location.pathname.split("/").pop());
