const PARTS = {
  txt: (part) => `<section>${part.word}</section><br>`,
  pic: (part) => `<img class="pic" src="${part.media?.raw ?? part.img}" alt="${part.word}">`,
  ad: (part) => `<div class="tui"><a href="${part.jump}"><img src="${part.img}">${part.word}</a> <small>广告</small></div>`,
  item: (part) => `<div class="cell"><a href="/p/${part.oid}"><img src="${part.img}">${part.word}</a></div>`,
};
const render = (parts) => each(parts, (part) => PARTS[part.kind](part));

function feed() {
  $("#page").innerHTML = '<div id="cells"></div><div id="pull">上拉加载</div>';
  let pn = 0;
  whileInView($("#pull"), async () => {
    const { cells, is_end } = await getJson(`/mapi/feed?pn=${pn++}&plat=h5`);
    append($("#cells"), render(cells));
    if (is_end) $("#pull").textContent = "已经到底了";
    return !is_end;
  });
}

async function detail(id) {
  const { item } = await getJson(`/mapi/item/${id}?plat=h5`);
  const links = item.resources?.map((resource) => resource.link) ?? item.docs;
  document.title = `${item.word}_街市观察`;
  $("#page").innerHTML = `<h1>${item.word}</h1><div>文 / ${item.owner?.nick_name ?? item.nick}　${beijingTime(item.ctime)}</div>
    <div class="main-text">${render(item.parts.filter((part) => part.kind != "item"))}</div>
    ${each(links, (link) => `<a href="${link}">下载报告全文（PDF）</a>`)}
    <h4>相关阅读</h4>${render(item.parts.filter((part) => part.kind == "item"))}`;
}

location.pathname == "/" ? feed() : detail(location.pathname.split("/").pop());
