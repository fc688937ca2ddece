async function rpc(method, query) {
  const body = JSON.stringify(query), time = Math.floor(Date.now() / 1000), nonce = crypto.randomUUID();
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode([time, nonce, body, "wt-web-7"].join("|")));
  const digest = each([...new Uint8Array(hash)], (byte) => byte.toString(16).padStart(2, "0"));
  const headers = { "Content-Type": "application/json", "X-Wt-Time": time, "X-Wt-Nonce": nonce, "X-Wt-Digest": digest };
  return (await xhr("POST", `/rpc/notes.${method}`, body, headers)).payload;
}
async function browse(pageIndex) {
  const { notes, pageCount } = await rpc("browse", { pageIndex, desk: "all" });
  $("main").innerHTML = `${each(notes, (n) => `<div class="note"><a href="/insight?note=${n.code}">${n.subject}</a></div>`)}
    <nav class="pagination">Page ${pageIndex} of ${pageCount} <button aria-label="Next page" ${pageIndex < pageCount ? "" : "disabled"}>›</button></nav>`;
  $("nav button").onclick = () => browse(pageIndex + 1);
}
async function openNote(code) {
  const note = await rpc("open", { code });
  const { passages } = note.archived ? await rpc("text", { code }) : note;
  document.title = `${note.subject} | Watchtower Research`;
  $("main").innerHTML = `<article><h1>${note.subject}</h1>
    <div class="authors">${note.analysts.map((a) => `<span>${a.label}</span>`).join(" · ")}</div>
    <div class="date">${note.distributed.slice(0, 16)} EST</div><div>${each(passages, (text) => `<p>${text}</p>`)}</div>
    <div class="exhibits">${each(note.exhibits, (e) => `<img src="${e.x1}" srcset="${e.x1} 1x, ${e.x3} 3x">`)}</div>
    ${each(note.printKeys, () => '<button class="pdf">Download PDF</button>')}</article>`;
  document.querySelectorAll(".pdf").forEach((button, n) => (button.onclick = () => open(`/export/${note.printKeys[n]}`)));
}
location.pathname == "/" ? browse(1) : openNote(new URLSearchParams(location.search).get("note"));
