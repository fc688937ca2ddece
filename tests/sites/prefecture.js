function createPageHTML(count, current, name, extension) {
  const link = (n, text) => `<a href="${n ? `${name}_${n}.${extension}` : "./"}">${text}</a> `;
  if (current) document.write(link(0, "首页") + link(current - 1, "上一页"));
  document.write(`<span>第${current + 1}页 共${count}页</span> `);
  if (current < count - 1) document.write(link(current + 1, "下一页") + link(count - 1, "尾页"));
}
function zoom(img) {
  overlay(`<img src="${img.getAttribute("zoomfile")}">`);
}
