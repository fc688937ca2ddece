let next = "/v1/works";

whileInView($("#end"), async () => {
  const response = await fetch(next);
  append($("#wall"), each(await response.json(), (work) => `<figure class="tile" tabindex="0" data-pk="${work.pk}">
    <img src="${work.preview}" alt=""><figcaption>${work.work_name}</figcaption></figure>`));
  return (next = response.headers.get("Link")?.match(/<(.*?)>; rel="next"/)[1]);
});

onClick(".tile", async (tile) => {
  const { work_name, maker, posted, statement, shots } = await getJson(`/v1/works/${tile.dataset.pk}`);
  const slide = (n) => {
    const { note, versions } = shots[n % shots.length];
    return `<img src="${versions.find((version) => version.w == 600).href}" alt="${note}" width="600" height="400">`;
  };
  overlay(`<h2>${work_name}</h2><div id="stage">${slide(0)}</div><button id="forward" aria-label="Next picture">›</button>
    <div><img src="${maker.portrait}" width="36"> By ${maker.full_name}, <time datetime="${posted}">${longDate(posted)}</time></div>
    ${each(statement.split("\n\n"), (paragraph) => `<p>${paragraph}</p>`)}`);
  let shown = 0;
  $("#forward").onclick = () => ($("#stage").innerHTML = slide(++shown));
});
