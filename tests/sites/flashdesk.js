let before = "";
const flash = (live) => `<div class="flash"><span>${beijingTime(live.ctime * 1000).slice(11)}</span> <b>${live.topic}</b>
  <div class="text"><p>${live.brief}</p>${live.folded ? `<button data-nid="${live.nid}">展开全文</button>` : ""}</div>
  ${each(live.pics, (pic) => `<img src="${pic.mini}" width="180" height="120" style="cursor:zoom-in" onclick="overlay('<img width=900 src=${pic.raw}>')">`)}</div>`;
async function more() {
  const { days } = await getJson(`/live/roll?before=${before}`);
  if (!days.length) return $("#more").replaceWith("没有更多了");
  append($("main"), each(days, ({ day, lives }) => `<section><h4>${day}</h4>${each(lives, flash)}</section>`));
  before = days.at(-1).lives.at(-1).ctime;
}
onClick("#more", more);
onClick("[data-nid]", async (button) => {
  const { full } = await getJson(`/live/${button.dataset.nid}`);
  button.parentNode.innerHTML = each(full, (text) => `<p>${text}</p>`);
});
more();
