const PER_PAGE = 15;

async function turn(number) {
  const body = new URLSearchParams({ col: 1, webid: 7, columnid: $("#records").getAttribute("columnid"), unitid: 5530 });
  const range = `startrecord=${(number - 1) * PER_PAGE + 1}&endrecord=${number * PER_PAGE}&perpage=${PER_PAGE}`;
  const text = await (await fetch(`/module/jpage/dataproxy.jsp?${range}`, { method: "POST", body })).text();
  const store = new DOMParser().parseFromString(text, "text/xml");
  const pages = Math.ceil($("totalrecord", store).textContent / PER_PAGE);
  const link = (label, to) => (to < 1 || to > pages || to == number ? `<span>${label}</span>` : `<a href="javascript:;" data-to="${to}">${label}</a>`);
  $("#records").innerHTML = each([...store.querySelectorAll("record")], (record) => record.textContent);
  $("#jpage").innerHTML = `${link("上页", number - 1)} ${link("下页", number + 1)} ${link("尾页", pages)} 第${number}/${pages}页`;
}

onClick("[data-to]", (link) => turn(Number(link.dataset.to)));
if ($("#records")) turn(1);
