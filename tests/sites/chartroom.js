const card = (c) => `<div class="card"><a href="/story/${c.slug}"><img src="${c.cover}">${c.headline}</a></div>`;
const markdown = (text) => each(text.split("\n\n"), (line) => `<p>${line
  .replace(/^!\[(.*)\]\((.*)\)$/, '<img alt="$1" src="$2" width="700">').replace(/^\[(.*)\]\((.*)\)$/, '<a href="$2">$1</a>')}</p>`);

if (self.__next_f) {
  const [, size, rest] = each(self.__next_f, (chunk) => chunk[1] ?? "").match(/5:T(\w+),(.*)/s);
  const note = JSON.parse(rest.slice(parseInt(size, 16) + 2))[3];
  $("main").innerHTML = `<div>Next client briefing: <time datetime="${note.briefingAt.slice(2)}">${longDate(note.briefingAt.slice(2))}</time></div>
    <article><h1>${note.title}</h1><p class="byline">By ${note.analyst}, ${longDate(note.liveAt.slice(2))}</p>
    <div class="ad"><small>Advertisement</small><a href="/account/open"><img src="${note.banner}" width="700"></a></div>
    <div class="prose">${markdown(rest.slice(0, parseInt(size, 16)))}</div></article>`;
} else {
  let next = "/api/notes";
  $("main").innerHTML = "<section></section><hr>";
  whileInView($("hr"), async () => {
    const data = await getJson(next);
    append($("section"), each(data.results, card));
    return (next = data.next);
  });
}
