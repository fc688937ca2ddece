async function show(kind, start) {
  const { rows, found } = await getJson("/library/find", { method: "POST", body: new URLSearchParams({ kind, start }) });
  $("main").innerHTML = `<table><tr><th>Title</th><th>Author</th><th>Filed (UTC)</th><th></th></tr>
    ${each(rows, (row) => `<tr><td>${row.caption}</td><td>${row.by}</td><td>${row.filed.slice(0, 16).replace("T", " ")}</td>
      <td>${each(row.docs, (_, n) => `<button class="get">${n ? "Appendix" : "Download"}</button>`)}</td></tr>`)}</table>
    <button id="next" ${start + 10 < found ? "" : "disabled"}>Next</button>`;
  const docs = rows.flatMap((row) => row.docs);
  document.querySelectorAll(".get").forEach((button, n) => (button.onclick = () => (location.href = `/library/fetch?doc=${docs[n]}`)));
  $("#next").onclick = () => show(kind, start + 10);
}
onClick("[data-kind]", (tab) => show(tab.dataset.kind, 0));
show(0, 0);
