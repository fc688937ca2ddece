async function call(action, k) {
  const t = Date.now();
  const s = [...(action + k + t)].reduce((n, c) => (n * 33 + c.charCodeAt(0)) % 1000000007, 5).toString(16);
  return (await getJson(`/gw/${action}?${new URLSearchParams({ k, t, s })}`)).data;
}
async function read(id) {
  const { bt, zz, sj, zw, tj, fj } = await call("read", id);
  document.title = `${bt} - 远见研报`;
  $("main").innerHTML = `<h1>${bt}</h1><div><span>作者：${zz}</span> <span>${beijingTime(sj)}</span></div>
    ${tj.length ? `<div><img id="slide" src="${tj[0].s}" width="600" height="400"><button id="turn">下一张</button></div>` : ""}
    <div>${each(zw.split("\n"), (text) => `<p>${text}</p>`)}</div>${each(fj, (key) => `<button data-file="${key}">下载报告</button>`)}`;
  let n = 0;
  onClick("#turn", () => ($("#slide").src = tj[++n % tj.length].s));
  onClick("#slide", () => overlay(`<img src="${tj[n % tj.length].l}">`));
  onClick("[data-file]", async (button) => (location.href = await call("file", button.dataset.file)));
}
let last = "";
if (location.pathname != "/") read(location.pathname.split("/").pop());
else whileInView($("#end"), async () => {
  const cells = await call("feed", last);
  for (const { aid, bt } of cells) {
    append($("main"), `<div class="cell">${bt}</div>`);
    $("main").lastChild.onclick = () => (location.href = `/view/${aid}`);
  }
  return (last = cells.at(-1)?.aid);
});
