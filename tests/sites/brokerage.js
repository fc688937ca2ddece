async function call(action, param = {}) {
  if (!sessionStorage.vtk) sessionStorage.vtk = (await getJson("/gateway/uaa/visitor", { method: "POST" })).body.vtk;
  const headers = { "Content-Type": "application/json", "Hc-Visitor": sessionStorage.vtk };
  const { retCode, body } = await xhr("POST", `/gateway/rpt/${action}`, JSON.stringify({ channel: "PC", reqTime: Date.now(), param }), headers);
  if (retCode != "A00401") return body;
  sessionStorage.removeItem("vtk");
  return call(action, param);
}

Vue.createApp({
  data: () => ({ rows: [], page: 1, pages: 1, report: null, hot: [] }),
  async mounted() {
    const rptId = new URLSearchParams(location.search).get("rptId");
    if (rptId) this.report = await call("queryInfo", { rptId });
    else await this.turn(1);
    this.hot = await call("queryRank");
  },
  methods: {
    beijingTime,
    async turn(pageNum) {
      const { records, pages } = await call("queryPage", { pageNum, pageSize: 15, induCode: "" });
      Object.assign(this, { rows: records, pages, page: pageNum });
    },
    show: (row) => window.open(`/research/detail?rptId=${row.rptId}`),
    async save({ annexId }) {
      location.href = `/gateway/oss/fetch?voucher=${await call("applyDownload", { annexId })}`;
    },
  },
  template: `<div v-if="report" class="rpt"><h2>{{ report.rptTitle }}</h2>
      <div class="info"><span>分析师：{{ report.researcher.replaceAll(",", "、") }}</span> <span>{{ beijingTime(report.pubTm) }}</span></div>
      <div class="rich" v-html="report.viewpoint"></div>
      <button v-for="annex in report.annexList" class="el-button" @click="save(annex)">下载报告</button></div>
    <div v-else-if="rows.length"><table><tr><th>标题</th><th>行业</th><th>日期</th></tr>
      <tr v-for="row in rows" class="el-table__row" @click="show(row)"><td>{{ row.rptTitle }}</td><td>{{ row.induName }}</td>
        <td>{{ beijingTime(row.pubTm).slice(0, 10) }}</td></tr></table>
      <div class="el-pagination"><button class="btn-prev" :disabled="page == 1" @click="turn(page - 1)">‹</button> {{ page }} / {{ pages }}
        <button class="btn-next" :disabled="page == pages" @click="turn(page + 1)">›</button></div></div>
    <div class="rank"><h4>热门研报</h4><p v-for="row in hot" @click="show(row)">{{ row.rptTitle }}</p></div>`,
}).mount("#app");
