const feed = async (method, query) =>
  JSON.parse((await xhr("GET", `/feed/Releases.asmx/${method}?${new URLSearchParams({ LanguageId: 1, ...query, _: Date.now() })}`)).d);
const dated = (item) => longDate(Number(item.ReleaseDate.match(/\d+/)[0]));

async function list(pageNumber) {
  const { Items, Count } = await feed("GetList", { year: $("#year").value, pageNumber });
  $("#list").innerHTML = each(Items, (item) => `<div class="module_item"><span>${dated(item)}</span>
    <div class="module_headline"><a href="${item.LinkToDetailPage}">${item.Headline}</a></div></div>`);
  if ((pageNumber + 1) * 10 < Count) append($("#list"), `<a href="javascript:;" class="pager_next" data-page="${pageNumber + 1}">Next</a>`);
}

onClick("[data-page]", (link) => list(Number(link.dataset.page)));
if ($("#year"))
  feed("GetYears").then((years) => {
    $("#year").innerHTML = each(years, (year) => `<option>${year}</option>`);
    $("#year").onchange = () => list(0);
    list(0);
  });
if ($("#release"))
  feed("GetItem", { revision: $("#release").dataset.revision }).then((item) => {
    document.title = `Norvane Group - ${item.Headline}`;
    $("#release").innerHTML = `<h1>${item.Headline}</h1><span class="module_date-text">${dated(item)}</span>
      ${item.DocumentPath && `<a href="${item.DocumentPath}">Download (PDF)</a>`}<div class="module_body">${item.Body}</div>
      ${each(item.MediaCollection, (m) => `<div class="module_asset"><img src="${m.ThumbnailPath}" alt="${m.Title}"><a href="${m.SourceUrl}">Hi-res</a></div>`)}
      <a href="/">View all news</a>`;
  });
