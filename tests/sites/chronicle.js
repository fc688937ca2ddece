function contents(list) {
  let before = JSON.parse(list.dataset.olderThan);
  if (!before) return;
  whileInView($("hr"), async () => {
    const { features, older_than } = await getJson(`/features.json?before=${before}`);
    append(list, each(features, ({ to_param, hed }) => `<li><a href="/features/${to_param}">${hed}</a></li>`));
    return (before = older_than);
  });
}

const fromArchive = ({ raw, scans }) =>
  each(raw.split("\r\n\r\n"), (line) => `<p>${line.replace(/\[\[scan:(\d+)\]\]/, (_, n) => `<img src="${scans[n]}">`)}</p>`);

async function feature(id) {
  const data = await getJson(`/features/${id}.json`);
  const names = [data.reporter, data.with_reporting_by].filter(Boolean);
  document.title = `${data.hed} · The County Chronicle`;
  $("main").innerHTML = `<article><h1>${data.hed}</h1><p class="byline">By ${names.join(" and ")}</p>
    <time datetime="${data.ran_at}">${longDate(data.ran_at)}</time>
    <div class="prose">${data.imported ? fromArchive(data.imported) : data.prose}</div>
    ${each(data.supplements, (file) => `<a href="/storage/blobs/${file.signed_id}">Supplement (${file.byte_label})</a>`)}</article>`;
}

$("#issues") ? contents($("#issues")) : feature(parseInt(location.pathname.split("/").pop()));
