const post = async (path, form) => (await getJson(`/prod-api/info/${path}`, { method: "POST", body: new URLSearchParams(form) })).body;
const row = (r) => `<div class="row"><a href="/info/show.html?infoId=${r.infoId}"><img src="${r.thumb}">${r.infoTitle}</a></div>`;
const annex = (f) => `<div class="annex"><a href="/prod-api/common/download?resource=${f.resourceId}">${f.originalName}</a></div>`;
const BLOCKS = {
  paragraph: ({ text }) => `<p>${text}</p>`,
  image: ({ file }) => `<img src="${file.url}" data-preview="${file.raw}">`,
  attaches: ({ file }) => annex(file),
};
async function show(infoId) {
  const info = await post("getInfo", { infoId });
  document.title = `${info.infoTitle}_青禾产经`;
  $("main").innerHTML = `<h1>${info.infoTitle}</h1>
    <div class="sub"><span>文 / ${info.penName}</span> <span>${info.issueTime.replace(/(....)(..)(..)(..)(..)../, "$1-$2-$3 $4:$5")}</span></div>
    <div class="doc">${each(JSON.parse(info.infoContent).blocks, (b) => BLOCKS[b.type](b.data))}</div>${each(info.annexList, annex)}
    <aside><h3>相关阅读</h3>${each(info.nearby, row)}</aside>`;
  onClick("[data-preview]", (img) => overlay(`<img src="${img.dataset.preview}">`));
}
let current = 0;
if (location.pathname != "/") show(new URLSearchParams(location.search).get("infoId"));
else whileInView($("#loading"), async () => {
  const { records, pages } = await post("page", { current: ++current, size: 10 });
  append($("main"), each(records, row));
  return current < pages;
});
