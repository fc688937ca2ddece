Vue.createApp({
  data: () => ({ cells: [], doc: null, posts: [], folded: true }),
  async mounted() {
    const id = location.pathname.match(/JC\d+/)?.[0];
    if (id) {
      this.doc = (await getJson(`/nc/doc/${id}/full.html`))[id];
      this.cells = this.doc.relative_sys;
      this.posts = (await getJson(`/nc/tie/${id}`)).posts;
      return;
    }
    let cursor = 0;
    localStorage.device ??= Math.random().toString(36).slice(2);
    whileInView($("#tail"), async () => {
      const page = await getJson(`/nc/feed?channel=toutiao&devId=${localStorage.device}&max_hot_time=${cursor}&_r=${Math.random()}`);
      this.cells.push(...page.data);
      cursor = page.next.max_hot_time;
      return page.has_more;
    });
  },
  computed: {
    body() {
      const place = (text, image) => text.replace(image.ref, `<img src="${image.src}!w600" alt="${image.alt}" data-preview="${image.src}">`);
      return this.doc.imgs.reduce(place, this.doc.body);
    },
  },
  methods: { go: (url) => location.assign(url) },
  template: `<div v-if="doc"><h1>{{ doc.title }}</h1><div class="meta">记者 {{ doc.reporter }} {{ doc.ptime }}</div>
      <div class="txt" :class="{ folded }" v-html="body"></div><div v-if="folded" class="unfold" @click="folded = false">展开全文</div>
      <div v-for="file in doc.annex" class="annex" @click="go(file.link)">附件：{{ file.name }}</div>
      <div class="ec">责任编辑：{{ doc.ec }}</div><h4>相关阅读</h4></div>
    <div v-for="cell in cells" class="cell" @click="go(cell.docid ? '/h5/doc/' + cell.docid + '.html' : '/account/offer')">
      <img :src="cell.img"><div>{{ cell.title }}</div><i v-if="cell.top">置顶</i><i v-if="cell.skipType == 'ad'">广告</i></div>
    <div v-if="posts.length" class="tie"><h4>热门跟帖</h4><p v-for="post in posts">{{ post.nick }}：{{ post.content }}</p></div>`,
}).mount("#app");
onClick("[data-preview]", (image) => overlay(`<img src="${image.dataset.preview}" style="max-width:80vw">`));
