async function show(page) {
  const { rows, pages } = await getJson(`/index/${page}.json`);
  $("main").innerHTML = each(rows, ([href, title, cover]) => `<div><a href="${href}"><img src="${cover}" width="120" height="80">${title}</a></div>`)
    + `<button id="older" ${page < pages ? "" : "disabled"}>Older</button>`;
  $("#older").onclick = () => show(page + 1);
}
if (location.pathname == "/") show(1);
