const form = { board: "main", year: 2026, page: 1 };
const when = (t) => new Date(t * 1000).toISOString().slice(0, 16).replace("T", " ");
let rows;
$("main").innerHTML = `<h1>Company filings</h1><button role="tab" value="main">Main board</button><button role="tab" value="growth">Growth board</button>
  <select aria-label="Year"></select><table></table><button id="next">Next</button>`;

async function go(change) {
  const data = await xhr("POST", "/search/query", new URLSearchParams(Object.assign(form, change)));
  rows = data.rows;
  $("select").innerHTML ||= each(data.years, (y) => `<option>${y}</option>`);
  $("table").innerHTML = `<tr><th>Filing<th>Last amended (UTC)<th>Filed (UTC)</tr>
    ${each(rows, (r) => `<tr><td class="subject" style="cursor:pointer">${r.subject}<td>${when(r.t1)}<td>${when(r.t2)}</tr>`)}`;
  $("#next").disabled = data.last;
}

onClick("[role=tab]", (tab) => go({ board: tab.value, page: 1 }));
onClick("#next", () => go({ page: form.page + 1 }));
onClick(".subject", (cell) => window.open(`/static/${rows[cell.parentNode.rowIndex - 1].adjunct}`));
$("select").onchange = ({ target }) => go({ year: target.value, page: 1 });
go();
