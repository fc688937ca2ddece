const select = (table, filter) => getJson(`/rest/v1/${table}?${filter}`, { headers: { apikey: "pk_anon_5d0c7e19b2" } });

function markdown(text) {
  const targets = Object.fromEntries([...text.matchAll(/^\[(\w+)\]: (.+)$/gm)].map((match) => match.slice(1)));
  const blocks = text.split("\n\n").filter((block) => !block.startsWith("["));
  return each(blocks, (block) => `<p>${block.replace(/!\[(.*)\]\[(\w+)\]/, (_, alt, name) => `<img alt="${alt}" src="${targets[name]}">`)}</p>`);
}

Vue.createApp({
  data: () => ({ rows: [], offset: 0, entry: null, observer: {}, papers: [] }),
  mounted() {
    onpopstate = this.route;
    this.route();
  },
  methods: {
    markdown,
    longDate,
    async route() {
      const handle = location.pathname.split("/")[2];
      Object.assign(this, { entry: null, rows: [], observer: {}, papers: [] });
      if (!handle) return this.turn(this.offset);
      [this.entry] = await select("entries", `select=*&handle=eq.${handle}`);
      document.title = `${this.entry.heading} · Mount Arden Observatory`;
      [this.observer] = await select("observers", `select=*&id=eq.${this.entry.observer_id}`);
      this.papers = await select("papers", `select=*&entry_no=eq.${this.entry.entry_no}`);
    },
    async turn(offset) {
      this.rows = await select("entries", `select=handle,heading,live_at&order=live_at.desc&offset=${offset}&limit=15`);
      this.offset = offset;
    },
    open(row) {
      history.pushState(null, "", `/log/${row.handle}`);
      this.route();
    },
  },
  template: `<main v-if="entry"><h1>{{ entry.heading }}</h1><div class="caption"><b>{{ observer.full_name }}</b> · {{ longDate(entry.live_at) }}</div>
      <div class="prose" v-html="markdown(entry.md)"></div>
      <a v-for="paper in papers" class="v-chip" :href="'/storage/v1/object/public/' + paper.object_path">{{ paper.label }}</a></main>
    <main v-else-if="rows.length || offset"><h1>Night log</h1>
      <div v-for="row in rows" class="v-card" tabindex="0" @click="open(row)"><h3>{{ row.heading }}</h3>{{ longDate(row.live_at) }}</div>
      <button :disabled="!offset" @click="turn(offset - 15)">Newer</button> <button :disabled="rows.length < 15" @click="turn(offset + 15)">Older</button></main>`,
}).mount("#app");
