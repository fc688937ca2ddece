function story(table) {
  const revive = (n, v = table[n]) => Array.isArray(v) ? v.map((m) => revive(m))
    : v && typeof v == "object" ? Object.fromEntries(Object.entries(v).map(([k, m]) => [k, revive(m)])) : v;
  const [post] = Object.values(revive(0).data);
  $("main").innerHTML = `<h1>${post.bt}</h1><div class="meta"><img src="/pic/w360/${post.user.pid}.jpg" width="48">
    <span>作者：${post.user.nick}</span> <span>更新于 ${beijingTime(post.utime * 1000)}</span> <span>发布于 ${beijingTime(post.ptime * 1000)}</span></div>
    <div class="rich">${each(post.nodes, (n) => n.t ? `<p>${n.t}</p>` : `<figure><img style="cursor:zoom-in" src="/pic/w600/${n.pid}.jpg"></figure>`)}</div>
    ${each(post.fj, (f) => `<a href="/dl/${f.fid}" download>${f.name}</a>`)}`;
  onClick("figure img", (img) => overlay(`<img src="${img.src.replace("w600", "w1200")}">`));
}

function channels() {
  let channel, page;
  $("main").innerHTML = `<div role="tablist">${each([["jz", "建筑"], ["sj", "设计"], ["cs", "城市"]], ([c, name]) => `<button role="tab" data-c="${c}">${name}</button>`)}</div>
    <section></section><button id="more">加载更多</button>`;
  async function load() {
    const { data } = await getJson(`/api/channel?c=${channel}&p=${++page}`);
    const fresh = data.filter((row) => !$(`[data-id="${row.aid}"]`));
    append($("section"), each(fresh, (row) => `<div class="card" data-id="${row.aid}">${row.bt}</div>`));
    $("#more").hidden = !fresh.length;
  }
  onClick("[role=tab]", (tab) => { [channel, page] = [tab.dataset.c, 0]; $("section").innerHTML = ""; load(); });
  onClick("#more", load);
  onClick(".card", (card) => (location.href = `/p/${card.dataset.id}`));
  $("[role=tab]").click();
}

$("#__NUXT_DATA__") ? story(JSON.parse($("#__NUXT_DATA__").textContent)) : channels();
