async function show(page) {
  const form = new URLSearchParams({ lm: $("#lm .on").dataset.lm, nf: $("#nf").value, dqy: page });
  const { ZYS, DATAS } = await xhr("POST", `/module/list.do?r=${Math.random()}`, form);
  const step = (to, label) => (to >= 1 && to <= ZYS ? `<a href="javascript:;" data-ym="${to}">${label}</a>` : `<span>${label}</span>`);
  $("#lb").innerHTML =
    each(DATAS, (row) => `<li><a href="${row.DOCPUBURL}" target="_blank">${row.DOCTITLE}</a> <span>${row.DOCRELTIME}</span></li>`) || "暂无数据";
  $("#fy").innerHTML = `${step(page - 1, "上一页")} 第${page}页 共${ZYS}页 ${step(page + 1, "下一页")}`;
}

function choose(tab) {
  $("#lm .on")?.classList.remove("on");
  tab.classList.add("on");
  show(1);
}

if ($("#lm")) {
  onClick("#lm li", choose);
  onClick("[data-ym]", (link) => show(Number(link.dataset.ym)));
  $("#nf").onchange = () => show(1);
  choose($("#lm li"));
}
