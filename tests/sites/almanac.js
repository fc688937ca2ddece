const tease = (t) => `<div class="tease"><a href="${t.webPath}"><img src="${t.art}" alt="">${t.display.main}</a></div>`;
const refsOf = (part) => (part.role == "diptych" ? [part.left.asset, part.right.asset] : part.asset ? [part.asset] : []);

async function story(slug) {
  const { result, onward } = await getJson(`/svc/content/${slug}`);
  const refs = result.components.flatMap(refsOf);
  const assets = refs.length ? (await getJson(`/svc/assets?refs=${refs}`)).result : {};
  const cut = (ref, name) => assets[ref].cuts.find((c) => c.cut == name).href;
  const figure = (part) => `<figure>${each(refsOf(part), (ref) => `<img data-ref="${ref}" src="${cut(ref, "column")}">`)}</figure>`;
  document.title = `${result.display.main} | Trade Almanac`;
  $("main").innerHTML = `<article><h1>${result.display.main}</h1>
    <p class="credit">By ${result.credits.map((c) => c.person.fullName).join(", ")}</p>
    <p class="when">${new Date(result.dates.firstLive * 1000).toUTCString()}</p>
    <div class="copy">${each(result.components, (part) => (part.role == "copy" ? `<p>${part.markup}</p>` : figure(part)))}</div>
    ${each(result.documents, (d) => `<button data-doc="${d.ref}">Get the report (PDF)</button>`)}</article>
    <aside><h2>Read next</h2>${each(onward, tease)}</aside>`;
  onClick("[data-ref]", (img) => overlay(`<img src="${cut(img.dataset.ref, "master")}">`));
  onClick("[data-doc]", async (b) => (location.href = (await getJson(`/svc/documents/${b.dataset.doc}/link`)).result.location));
}

let continuation;
if (location.pathname != "/") story(location.pathname.split("/")[3]);
else whileInView($("#foot"), async () => {
  const { result, paging } = await getJson("/svc/river" + (continuation ? `?${new URLSearchParams({ continuation })}` : ""));
  append($("main"), each(result.teases, tease));
  return (continuation = paging.continuation);
});
