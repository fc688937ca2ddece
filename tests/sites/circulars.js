const fileLink = (file) => `<li><a href="${file.ServerRelativeUrl}">${file.Name}</a></li>`;

async function load(url) {
  const { d } = JSON.parse((await (await fetch(url)).text()).replace("while(1);", ""));
  append($("#WebPartWPQ2"), each(d.results, (item) => `<details><summary><small>${item.Title}</small>
    <h3>${item.Subject_x0020_Line}</h3>${longDate(item.Issue_x0020_Date)}</summary>
    <p class="issuer">By ${item.Issued_x0020_By.Title}</p><div class="ms-rtestate-field">${item.Wording}</div>
    <ul>${each([item.File, ...item.Annexes.results], fileLink)}</ul></details>`));
  $("#further").hidden = !d.__next;
  $("#further").onclick = () => load(d.__next);
}

load("/_api/lists/Circulars/items?$top=25&$orderby=Issue_x0020_Date desc");
