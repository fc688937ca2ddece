function roll() {
  const rows = [];
  let busy;
  $("main").innerHTML = '<div id="port" style="height:560px;overflow:auto"><div id="rows" style="position:relative"></div></div>';
  function draw() {
    const first = Math.floor($("#port").scrollTop / 110);
    $("#rows").style.height = `${rows.length * 110}px`;
    $("#rows").innerHTML = each(rows.slice(first, first + 7), (r, n) =>
      `<div class="card" data-id="${r.id}" style="position:absolute;width:100%;top:${(first + n) * 110}px">${r.t}${r.ad ? " 广告" : ""}</div>`);
    if (busy || first + 8 < rows.length) return;
    busy = true;
    const cb = `jsonp${Date.now()}`;
    window[cb] = (batch) => { rows.push(...batch); busy = !batch.length; draw(); };
    document.head.appendChild(document.createElement("script")).src = `/roll?last=${rows.at(-1)?.id ?? ""}&cb=${cb}`;
  }
  $("#port").onscroll = draw;
  onClick(".card", ({ dataset }) => (location.href = +dataset.id ? `/live/${dataset.id}` : "/account/open"));
  draw();
}

async function story() {
  const pics = detail.pics.concat(detail.album ? await getJson(`/album/${detail.id}`) : []);
  $("main").innerHTML = `<article><h1>${detail.title}</h1>
    <div class="meta">作者：${detail.by} <span title="${beijingTime(detail.pubTime * 1000)}">${Math.floor((detail.now - detail.pubTime) / 3600)}小时前</span></div>
    ${each(detail.lines, (line) => `<p>${line}</p>`)}${each(pics, (p) => `<figure><img src="${p.find((s) => s.k == "l").u}"></figure>`)}
    ${each(detail.docs, (doc) => `<button value="${doc}">下载报告</button>`)}</article>`;
  onClick("article button", async ({ value }) => {
    const { ticket } = await xhr("POST", "/ticket", JSON.stringify({ doc: value }), { "Content-Type": "application/json" });
    location.href = `/fetch?ticket=${ticket}`;
  });
}

window.detail ? story() : roll();
