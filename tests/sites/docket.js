let filter = { issuedFrom: "", issuedTo: "" };

async function search(pageIndex) {
  const { Matches, Returned, Results } = (await getJson(`/Register.svc/Search?${new URLSearchParams({ ...filter, pageIndex })}`)).d;
  $("[role=status]").textContent =
    Matches > Returned ? `Only the newest ${Returned} of ${Matches} decisions are shown. Narrow the dates to see others.` : `${Matches} decisions.`;
  $("#results").innerHTML = each(Results, (row) => `<tr><td>${row.CaseNumber}</td>
    <td><a href="/Decisions/Details.aspx?Case=${row.CaseNumber}&View=full">${row.Caption}</a></td>
    <td>${longDate(Number(row.Issued.match(/\d+/)))}</td></tr>`);
  const pages = [...Array(Math.ceil(Returned / 10)).keys()];
  $("nav").innerHTML = each(pages, (n) => `<button value="${n}" ${n == pageIndex ? 'aria-current="page" disabled' : ""}>${n + 1}</button>`);
}

if ($("#filter")) {
  $("#filter").onsubmit = (event) => {
    event.preventDefault();
    filter = Object.fromEntries(new FormData(event.target));
    search(0);
  };
  onClick("nav button", (button) => search(button.value));
  search(0);
}
