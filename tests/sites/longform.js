function button(label, action) {
  const element = $("main").appendChild(document.createElement("button"));
  element.textContent = label;
  element.onclick = () => (element.remove(), action());
}
async function list(skip) {
  const { hits, count } = await getJson(`/svc/essays?skip=${skip}`);
  append($("main"), each(hits, (hit) => `<h3><a href="/essays/${hit.ref}-${hit.stub}">${hit.hed}</a></h3>`));
  if (skip + 15 < count) button("Show more", () => list(skip + 15));
}
const blocks = {
  prose: (block) => `<p>${block.copy}</p>`,
  plate: (block) => `<figure><a href="${block.lg}"><img src="${block.sm}" width="600" height="400"></a></figure>`,
  paper: (block) => `<a href="${block.to}" download>Download the paper</a>`,
};
async function read(id, part) {
  const essay = await getJson(`/svc/essays/${id}?part=${part}`);
  document.title = `${essay.hed} - Longform`;
  if (part == 1) $("main").innerHTML = `<article><h1>${essay.hed}</h1><div class="byline">By ${essay.writers.map((name) => `<span class="author">${name}</span>`).join(", ")}
    <time datetime="${essay.live}">${longDate(essay.live)}</time></div><div id="body"></div></article>`;
  append($("#body"), each(essay.blocks, (block) => blocks[block.kind](block)));
  if (essay.nextPart) button("Continue reading", () => read(id, essay.nextPart));
}
location.pathname == "/" ? list(0) : read(location.pathname.match(/\d+/)[0], 1);
