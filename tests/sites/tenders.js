const LENGTH = 15;
let draw = 0;

async function table(start) {
  const token = $("[name=__RequestVerificationToken]").value;
  const form = new URLSearchParams({ draw: ++draw, start, length: LENGTH, "search[value]": "", __RequestVerificationToken: token });
  const { data, recordsTotal } = await xhr("POST", "/Notice/Search", form, { "X-Requested-With": "XMLHttpRequest" });
  $("tbody").innerHTML = each(data, (row) => `<tr>${each(row, (cell) => `<td>${cell}</td>`)}</tr>`);
  $("#info").textContent = `Showing ${start + 1} to ${start + data.length} of ${recordsTotal} entries`;
  $("#next").disabled = start + LENGTH >= recordsTotal;
  $("#next").onclick = () => table(start + LENGTH);
}

onClick("[role=tab]", async (tab) => {
  for (const panel of document.querySelectorAll("[role=tabpanel]")) panel.hidden = tab.id != `${panel.id}-tab`;
  if (tab.id == "documents-tab") $("#documents").innerHTML = await (await fetch(`/Notice/Documents${location.search}`)).text();
});
onClick("[data-document]", (button) => location.assign(`/Document/Get.ashx?docId=${button.dataset.document}`));
if ($("#next")) table(0);
