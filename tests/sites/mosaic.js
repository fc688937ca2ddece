let bookmark = null;
whileInView($("#end"), async () => {
  const data = await xhr("POST", "/board/pins", JSON.stringify({ bookmark }), { "Content-Type": "application/json" });
  for (const pin of data.pins) {
    const time = new Date(pin.pinned * 1000).toISOString();
    append($("main"), `<div class="tile"><img src="${data.formats.grid.replace("{id}", pin.asset)}" width="300" height="200"><h3>${pin.label}</h3></div>`);
    $("main").lastChild.onclick = () => overlay(`<h2>${pin.label}</h2>
      <div>By <span class="author">${pin.owner.nick}</span> <time datetime="${time}">${longDate(time)}</time></div>
      ${each([pin.asset, ...pin.more], (id) => `<img src="${data.formats.zoom.replace("{id}", id)}" width="600" height="400">`)}<p>${pin.blurb}</p>`);
  }
  return (bookmark = data.bookmark);
});
