const { component, props } = JSON.parse($("#app").dataset.page);
const links = (items) => `<ul>${each(items, (e) => `<li><a href="/essays/${e.handle}">${e.heading}</a><p>${e.standfirst}…</p></li>`)}</ul>`;
const figure = (m) => (m ? `<figure><img src="${m.conversions.large}"></figure>` : "");

if (component == "Home") $("#app").innerHTML = `<main><h1>Recent essays</h1>${links(props.recent)}</main>`;
else {
  const essay = props.essay.data;
  document.title = `${essay.heading} — Meridian Review`;
  $("#app").innerHTML = `<article><h1>${essay.heading}</h1><div class="byline"><img src="${essay.contributor.portrait.conversions.thumb}" width="40">
    <span>${essay.contributor.display_name}</span></div><time>${longDate(essay.released)}</time>
    <div>${each(essay.sections, (s) => s.prose + figure(s.illustration))}${each(essay.plates, figure)}</div>
    ${each(essay.papers, (p) => `<a href="/media-library/${p.uuid}/download">${p.file_name}</a>`)}</article>
    <aside><h2>Read next</h2>${links(props.more)}</aside>`;
}
