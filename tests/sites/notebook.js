const view = $(".content");
const markdown = (source) => each(source.trim().split("\n\n"), (block) => `<p>${block
  .replace(/!\[(.*?)\]\((.*?)\)/g, '<img alt="$1" src="$2">')
  .replace(/\[(.*?)\]\((.*?)\)/g, '<a href="$2">$1</a>')
  .replace(/\*\*(.*?)\*\*/g, "<strong>$1</strong>")}</p>`);

async function extend(list, url) {
  $("button", view)?.remove();
  const { _embedded, _links } = await getJson(url);
  if (!list.isConnected) return;
  append(list, each(_embedded.notes, (note) => `<dt><a href="#/notes/${note.dir}">${note.label}</a></dt><dd>${note.lede}…</dd>`));
  if (!_links.next) return;
  append(view, "<button>Show earlier notes</button>");
  $("button", view).onclick = () => extend(list, _links.next.href);
}

async function route() {
  const hash = location.hash;
  const folder = hash.match(/^#(\/notes\/.+)/)?.[1];
  view.innerHTML = folder ? "Loading…" : "<dl></dl>";
  if (!folder) return extend($("dl"), "/data/index.json");
  const [meta, source] = await Promise.all([
    getJson(`/data${folder}/meta.json`),
    fetch(`/data${folder}/README.md`).then((response) => response.text()),
  ]);
  if (hash != location.hash) return;
  document.title = meta.label;
  view.innerHTML = `<h1>${meta.label}</h1><div><i>Written by ${meta.writer}, ${longDate(meta.written)}</i></div>
    <div class="markdown-section">${markdown(source)}</div>`;
}

addEventListener("hashchange", route);
route();
