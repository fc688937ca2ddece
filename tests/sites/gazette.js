async function ajax(fields) {
  const form = new URLSearchParams({ ...fields, _nonce: $('meta[name="csrf-token"]').content });
  return (await xhr("POST", "/ajax.php", form, { "X-Requested-With": "XMLHttpRequest" })).data;
}

onClick("#older", async (button) => {
  button.disabled = true;
  const offset = document.querySelectorAll("#river .teaser:not(.promoted)").length;
  const { markup, remaining } = await ajax({ action: "older_posts", offset });
  append($("#river"), markup);
  button.disabled = false;
  if (!remaining) button.remove();
});

onClick(".zoom", async (image) => {
  const { file } = await ajax({ action: "lightbox", attachment: image.dataset.attachment });
  overlay(`<img src="${file}" style="max-width:80vw">`);
});
