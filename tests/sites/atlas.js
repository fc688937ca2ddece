const config = { space: "k3v", deliveryKey: "%API_KEY%" };
const cms = (path) => getJson(`/spaces/${config.space}/entries${path}`, { headers: { "X-Delivery-Key": config.deliveryKey } });
const TAGS = { document: "div", paragraph: "p", blockquote: "blockquote", "unordered-list": "ul", "list-item": "li" };

function richText(node, includes) {
  const resolve = ({ sys }) => includes[sys.linkType].find((item) => item.sys.id == sys.id).fields;
  const inner = each(node.content, (child) => richText(child, includes));
  const target = node.data?.target && resolve(node.data.target);
  switch (node.nodeType) {
    case "text":
      return node.marks.length ? `<em>${node.value}</em>` : node.value;
    case "embedded-asset-block":
      return `<figure><img src="${target.file.url}?size=600" alt="${target.title}" width="600" height="400"></figure>`;
    case "asset-hyperlink":
      return `<a href="${target.file.url}">${inner}</a>`;
    case "embedded-entry-block":
      return `<a class="css-4k" href="/essays/${target.handle}"><img src="${resolve(target.tile).file.url}?size=360">
        Read next: ${target.heading}</a>`;
    default:
      return `<${TAGS[node.nodeType]}>${inner}</${TAGS[node.nodeType]}>`;
  }
}

async function essay(handle) {
  const { items: [{ fields }], includes } = await cms(`?content_type=essay&fields.handle=${handle}&include=2`);
  document.title = `${fields.heading} — Atlas Quarterly`;
  $("#view").innerHTML = `<h1>${fields.heading}</h1><div class="css-2b"><span id="by"></span> · ${longDate(fields.released)}</div>
    ${richText(fields.copy, includes)}`;
  const people = await Promise.all(fields.contributors.map(({ sys }) => cms(`/${sys.id}`)));
  $("#by").textContent = `By ${people.map((person) => person.fields.displayName).join(", ")}`;
}

async function contents(skip) {
  const { items, total, limit } = await cms(`?content_type=essay&order=-fields.released&skip=${skip}&limit=16`);
  $("#view").innerHTML = `<div class="css-9t">${each(items, ({ fields }) => `<a href="/essays/${fields.handle}"><h2>${fields.heading}</h2></a>`)}</div>
    <button aria-label="Previous page" data-skip="${skip - limit}" ${skip ? "" : "disabled"}>←</button>
    <button aria-label="Next page" data-skip="${skip + limit}" ${skip + limit < total ? "" : "disabled"}>→</button>`;
}

onClick("[data-skip]", (button) => contents(Number(button.dataset.skip)));
location.pathname == "/" ? contents(0) : essay(location.pathname.split("/").pop());
