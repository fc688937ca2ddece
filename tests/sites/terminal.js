const ROW = 48, WINDOW = 12, BATCH = 25;

async function gateway(action, param) {
  const headers = { "Content-Type": "application/json", "X-XSRF-TOKEN": cookie("XSRF-TOKEN") };
  return (await xhr("POST", `/gw/report/${action}`, JSON.stringify({ param, ts: Date.now() }), headers)).obj;
}

function list() {
  $("#app").innerHTML = `<div class="viewport"><div class="spacer">${'<div class="row" hidden></div>'.repeat(WINDOW)}</div></div>`;
  const viewport = $(".viewport"), rows = [...$(".spacer").children], records = [];
  let hits = Infinity, busy = false;
  const first = () => Math.floor(viewport.scrollTop / ROW);

  async function paint() {
    rows.forEach((row, n) => {
      const record = records[first() + n];
      Object.assign(row, { hidden: !record, textContent: record?.rptTtl ?? "" });
      row.style.top = `${(first() + n) * ROW}px`;
      row.onclick = () => (location.href = `/report/view?rid=${record.rptNo}`);
    });
    if (busy || records.length >= hits || first() + WINDOW < records.length) return;
    busy = true;
    const batch = await gateway("range", { begin: records.length, count: BATCH });
    records.push(...batch.records);
    [hits, busy] = [batch.hits, false];
    $(".spacer").style.height = `${records.length * ROW}px`;
    paint();
  }
  viewport.onscroll = paint;
  paint();
}

async function report(rptNo) {
  const { rptTtl, anlstNo, rlsTm, cntnt, atchList } = await gateway("read", { rptNo });
  $("#app").innerHTML = `<div class="ttl" style="font-size:28px;font-weight:bold">${rptTtl}</div>
    <div class="sub"><span id="who"></span> <span>${beijingTime(rlsTm)}</span></div><div class="ql-editor">${cntnt}</div>
    ${each(atchList, (file) => `<div>${file.atchNm} <button data-no="${file.atchNo}">下载</button></div>`)}`;
  const { nm, hdImg } = await gateway("analyst", { anlstNo });
  $("#who").innerHTML = `<img src="${hdImg}" width="32"> 分析师：${nm}`;
}

onClick("[data-no]", async (button) => {
  const { tkt } = await gateway("ticket", { atchNo: button.dataset.no });
  location.href = `/gw/file/fetch?tkt=${tkt}`;
});
const rid = new URLSearchParams(location.search).get("rid");
rid ? report(rid) : list();
