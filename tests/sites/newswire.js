function jsonp(url) {
  return new Promise((resolve) => {
    const name = `jQuery${Math.floor(Math.random() * 1e12)}_${Date.now()}`;
    const script = Object.assign(document.createElement("script"), { src: `${url}&cb=${name}` });
    window[name] = (data) => (script.remove(), resolve(data));
    document.head.append(script);
  });
}

function ago(seconds) {
  const hours = Math.floor((Date.now() / 1000 - seconds) / 3600);
  return hours < 1 ? "刚刚" : hours < 24 ? `${hours}小时前` : `${Math.floor(hours / 24)}天前`;
}

const advert = (row) => `<div class="kx tg"><i>广告</i> <a href="${row.tz}">${row.bt}<img src="${row.tp[0].s}"></a></div>`;
const flash = (row) => `<div class="kx"><span class="sj">${ago(row.sj)}</span><h3>${row.bt}</h3>
  <div class="nr">${row.nr.replaceAll("\n", "<br>")}</div>
  <div>${each(row.tp, (picture) => `<img src="${picture.s}" data-big="${picture.b}">`)}</div>
  ${row.fj && `<a href="${row.fj}">查看原文</a>`}</div>`;

let last = "";
whileInView($("#tail"), async () => {
  const { rows } = (await jsonp(`/roll/get?channel=all&last_seq=${last}`)).result;
  append($("#live"), each(rows, (row) => (row.lx == 9 ? advert(row) : flash(row))));
  last = rows.at(-1)?.seq;
  if (!last) $("#tail").textContent = "没有更多了";
  return last;
});
onClick("img[data-big]", (image) => overlay(`<img src="${image.dataset.big}" style="max-width:80vw">`));
