const rpc = async (path) => JSON.parse((await (await fetch(`/_/${path}`)).text()).slice(4)).payload;
const imageUrl = (id, size) => `/iiif/${id}/full/${size}/0/default.jpg`;
const insightUrl = (item) => `/insight/${item.ref}/${item.uniqueSlug}`;

function define(name, render) {
  customElements.define(name, class extends HTMLElement {
    connectedCallback() {
      this.style.display = "block";
      render(this.attachShadow({ mode: "open" }), this.dataset);
    }
  });
}

async function save({ docRef, saveAs }) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ docRef }) };
  const href = URL.createObjectURL(await (await fetch("/_/export", options)).blob());
  Object.assign(document.createElement("a"), { href, download: saveAs }).click();
}

define("prism-plate", (root, { image, legend }) => {
  root.innerHTML = `<img src="${imageUrl(image, "600,")}" alt="${legend}" width="600" height="400" style="cursor:zoom-in">`;
  onClick("img", () => overlay(`<img src="${imageUrl(image, "max")}" style="max-width:80vw">`), root);
});

define("prism-insight", async (root, { ref }) => {
  const item = await rpc(`insight/${ref}`);
  document.title = `Prism Research: ${item.topic}`;
  root.innerHTML = `<h1>${item.topic}</h1>
    <div><b class="analyst">${item.analyst[0]}</b> <small>${item.analyst[1]}</small> | ${longDate(item.firstLive.seconds * 1000)}</div>
    <div part="body">${each(item.passages, (passage) => `<p>${passage}</p>`)}
      ${each(item.plates, (plate) => `<prism-plate data-image="${plate.imageId}" data-legend="${plate.legend}"></prism-plate>`)}</div>
    ${each(item.exports, (_, n) => `<button value="${n}">Save the report (PDF)</button>`)}
    <h3>Read next</h3>
    ${each(item.seeAlso, (other) => `<a href="${insightUrl(other)}"><img src="${imageUrl(other.imageId, "600,")}" width="140">${other.topic}</a>`)}`;
  onClick("button", (button) => save(item.exports[button.value]), root);
});

define("prism-stream", (root) => {
  root.innerHTML = '<div role="feed"></div><hr>';
  let token;
  whileInView($("hr", root), async () => {
    const { order, byRef, nextPageToken } = await rpc(`stream?${new URLSearchParams(token ? { pageToken: token } : {})}`);
    append($("div", root), each(order, (ref) => `<h2><a href="${insightUrl(byRef[ref])}">${byRef[ref].topic}</a></h2>`));
    return (token = nextPageToken);
  });
});

define("prism-app", (root) => {
  const ref = location.pathname.split("/")[2];
  root.innerHTML = `<header><a href="/">Prism Research</a></header>
    ${ref ? `<prism-insight data-ref="${ref}"></prism-insight>` : "<prism-stream></prism-stream>"}
    <footer>Not advice. You need no trading account to read Prism Research.</footer>`;
});
