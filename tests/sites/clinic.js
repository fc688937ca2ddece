async function api(path) {
  sessionStorage.visitor ||= (await getJson("/prod-api/visitor")).msg;
  const answer = await getJson(`/prod-api/cms/${path}`, { headers: { "Visitor-Key": sessionStorage.visitor } });
  if (answer.code != 401) return answer;
  sessionStorage.visitor = "";
  return api(path);
}

Vue.createApp({
  data: () => ({ categories: [], type: "", number: 1, pages: 0, rows: [], notice: null }),
  async mounted() {
    const id = location.pathname.split("/")[3];
    if (id) return void (this.notice = (await api(`notice/${id}`)).data);
    this.categories = (await api("category")).data;
    this.turn(this.categories[0].dictValue, 1);
  },
  methods: {
    href: (row) => `/newsInfo/${row.noticeType}/${row.noticeId}`,
    async turn(type, number) {
      const { rows, total } = await api(`notice/list?pageNum=${number}&pageSize=10&noticeType=${type}`);
      Object.assign(this, { type, number, rows, pages: Math.ceil(total / 10) });
    },
  },
  template: `<div v-if="notice"><h2 class="info-title">{{ notice.noticeTitle }}</h2>
      <div class="info-tip"><span>撰稿：{{ notice.writer }}</span> <span>发布时间：{{ notice.releaseTime }}</span></div>
      <div class="ql-editor" v-html="notice.noticeContent"></div>
      <div v-for="file in JSON.parse(notice.accessory || '[]')"><a :href="'/prod-api' + file.url" download>{{ file.name }}</a></div>
      <div v-if="notice.nextNotice" class="turn">下一篇：<a :href="href(notice.nextNotice)">{{ notice.nextNotice.noticeTitle }}</a></div></div>
    <div v-else-if="rows.length"><div role="tablist"><div v-for="c in categories" role="tab" class="el-tabs__item"
        :class="{ 'is-active': c.dictValue == type }" @click="turn(c.dictValue, 1)">{{ c.dictLabel }}</div></div>
      <div v-for="row in rows" class="news-row"><a :href="href(row)">{{ row.noticeTitle }}</a> {{ row.releaseTime.slice(0, 10) }}</div>
      <div class="el-pagination"><ul class="el-pager"><li v-for="n in pages" class="number" :class="{ 'is-active': n == number }" @click="turn(type, n)">{{ n }}</li></ul>
        <button class="btn-next" :disabled="number == pages" @click="turn(type, number + 1)">›</button></div></div>`,
}).mount("#app");
