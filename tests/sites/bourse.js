function query(action, fields) {
  return new Promise((resolve) => {
    const jsonCallBack = `jsonpCallback${Math.floor(Math.random() * 1e8)}`;
    window[jsonCallBack] = resolve;
    const src = `/query/${action}.do?${new URLSearchParams({ jsonCallBack, ...fields, _: Date.now() })}`;
    document.head.append(Object.assign(document.createElement("script"), { src }));
  });
}

async function turn(number) {
  const fields = { board: $(".tabs .active").dataset.board, "pageHelp.pageSize": 15, "pageHelp.pageNo": number, "pageHelp.beginPage": number };
  const { data, pageCount } = (await query("bulletin", fields)).pageHelp;
  $("#rows").innerHTML = `<tr><th>证券代码</th><th>公告标题</th><th>公告时间</th></tr>${each(data, (row) => `<tr><td>${row.SECURITY_CODE}</td>
    <td><a href="/disc/${row.ADJUNCT_URL}">${row.BULLETIN_TITLE}</a></td><td>${row.ADDDATE.slice(0, 16)}</td></tr>`)}`;
  $("#pager").innerHTML = `第${number}页 共${pageCount}页 ${number < pageCount ? `<a href="javascript:void(0)" page="${number + 1}">下一页</a>` : ""}`;
}

onClick("[page]", (link) => turn(Number(link.getAttribute("page"))));
onClick("[data-board]", (tab) => {
  $(".tabs .active").className = "";
  tab.className = "active";
  turn(1);
});
if ($("#rows")) turn(1);
query("snap", {}).then(({ list }) => ($("#index").textContent = list.flat().join(" ")));
