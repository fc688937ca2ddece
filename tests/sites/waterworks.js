function newsroom() {
  let next = "/hal/releases?page=0";
  $("main").innerHTML = "<h1>Newsroom</h1><ul></ul><hr>";
  whileInView($("hr"), async () => {
    const { _embedded, _links } = await getJson(next);
    append($("ul"), each(_embedded.releaseList, (r) => `<li><a href="${r._links.web.href}">${r.label}</a></li>`));
    return (next = _links.next?.href);
  });
}
async function release(id) {
  const r = await getJson(`/hal/releases/${id}`);
  document.title = `${r.label} - Water Services Commission`;
  $("main").innerHTML = `<article><h1>${r.label}</h1><p>By ${r.issuedBy}, ${longDate(r.issued.epochSecond * 1000)}</p>
    <div>${r.statement}</div>${each(r._embedded.photoList, (p) => `<figure><img src="${p._links.preview.href}"></figure>`)}
    ${each(r._links.enclosure, (f) => `<a href="${f.href}">${f.title}</a>`)}</article>`;
}
async function decisions(start) {
  const { RowData, LastRow } = await getJson(`/register/grid?startRow=${start}&endRow=${start + 10}`);
  $("main").innerHTML = `<h1>Decisions</h1><table><tr><th>Matter</th><th>Decided</th><th></th></tr>
    ${each(RowData, (row) => `<tr><td>${row.Matter}</td><td>${row.DecidedUtc}</td><td><button class="view">View PDF</button></td></tr>`)}
    </table><button id="next" ${start + 10 < LastRow ? "" : "disabled"}>Next</button>`;
  document.querySelectorAll(".view").forEach((button, n) => (button.onclick = () => open(`/docstore/${RowData[n].DocKey}`)));
  $("#next").onclick = () => decisions(start + 10);
}
const [, area, id] = location.pathname.split("/");
if (area == "newsroom") id ? release(id) : newsroom();
if (area == "decisions") decisions(0);
