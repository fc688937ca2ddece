const run = (path) => new Promise((onload) =>
  document.head.append(Object.assign(document.createElement("script"), { src: `${path}?t=${Math.random()}`, onload })));

run("/roll/top.js").then(() => ($("#top").innerHTML = each(topData, (row) => `<li><a href="${row.lj}">${row.bt}</a></li>`)));

if ($("#roll")) {
  let number = 0;
  whileInView($("#loading"), async () => {
    await run(`/roll/data_${++number}.js`);
    append($("#roll"), each(rollData, (row) => `<div class="xw"><a href="${row.lj}" target="_blank">${row.bt}</a> <em>${row.sj}</em></div>`));
    if (number == rollPages) $("#loading").textContent = "已显示全部内容";
    return number < rollPages;
  });
}

function showSlide(index) {
  const { big, yuan, note } = photoList.at(index % photoList.length);
  $("#slides").innerHTML = `<img id="bigPic" src="${big}" alt="${note}"><div>${(index % photoList.length) + 1}/${photoList.length}
    <a href="javascript:showSlide(${index + 1})">下一张</a> <a href="${yuan}" target="_blank">查看原图</a></div>`;
}
if (window.photoList?.length) showSlide(0);
