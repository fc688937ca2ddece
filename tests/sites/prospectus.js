function addRows(c) {
  append($("tbody"), each(c.accession, (accession, n) => {
    const href = c.paperCopy[n] || `/archives/4417/${accession}/${c.primaryDocument[n]}`;
    return `<tr><td>${c.form[n]}</td><td><a href="${href}">${c.description[n]}</a></td>
      <td>${c.accepted[n].slice(0, 16).replace("T", " ")} UTC</td><td>${c.periodEnd[n]}</td></tr>`;
  }));
}
getJson("/submissions/4417.json").then(({ filings: { recent, files } }) => {
  $("main").innerHTML = `<table><thead><tr><th>Form</th><th>Description</th><th>Filed</th><th>Period</th></tr></thead><tbody></tbody></table>
    <button ${files.length ? "" : "hidden"}>Load older filings</button>`;
  addRows(recent);
  onClick("button", async (button) => {
    button.disabled = true;
    addRows(await getJson(`/submissions/${files.shift().name}`));
    Object.assign(button, { disabled: false, hidden: !files.length });
  });
});
