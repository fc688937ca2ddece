const when = (row) => `<time datetime="${row.issued}">${longDate(row.issued)}</time>`;
async function list(section, page) {
  const { rows, last } = await getJson(`/cms/${section}?p=${page}`);
  const line = (row) => row.file
    ? `<li><span>${row.heading}</span> ${when(row)} <button onclick="window.open('/files/${row.file}.pdf')">Download</button></li>`
    : `<li><a href="#/${section}/${row.no}">${row.heading}</a> ${when(row)}</li>`;
  $("main").innerHTML = `<ul>${each(rows, line)}</ul><button id="next" ${last ? "disabled" : ""}>Next</button>`;
  $("#next").onclick = () => list(section, page + 1);
}
function read(entry, n) {
  const sheets = entry.markup.split("<!--nextpage-->");
  document.title = entry.heading;
  $("main").innerHTML = `<article><h1>${entry.heading}</h1><div>By <span class="author">${entry.officer}</span> ${when(entry)}</div>
    <div>${sheets[n]}</div></article>${n + 1 < sheets.length ? `<nav>Page ${n + 1} of ${sheets.length} <button id="next">Next page</button></nav>` : ""}`;
  $("#next")?.addEventListener("click", () => read(entry, n + 1));
}
async function route() {
  const [, section = "news", id] = location.hash.split("/");
  id ? read(await getJson(`/cms/${section}/${id}`), 0) : list(section, 1);
}
addEventListener("hashchange", route);
route();
