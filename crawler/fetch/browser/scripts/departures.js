// While the crawler presses things, every way out of the page is held back and noted: links, forms, new windows and
// saved files. The crawler then checks robots.txt, and decides whether it is a file to keep or a page to go on to.

const departures = { holding: false, held: [], blobs: new Map(), last: null };

function hold(url, { filename = null, form = null, method = "GET", sent = null, framed = false } = {}) {
  if (!/^(https?|blob|data):/.test(url) || departures.held.some((it) => it.url === url)) return;
  departures.held.push({ url, filename, form, method, sent, framed, headers: {}, blob: departures.blobs.get(url.split("#")[0]) });
  noteActivity();
}

function holdPost(url, fields, enctype) {
  const sent = enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  hold(url, { method: "POST", sent, form: { fields, enctype } });
}

/** For scripts, which often remove a form as soon as they have sent it. */
function holdForm(form) {
  const [fields, url] = [new FormData(form), new URL(absolute(form.getAttribute("action") || location.href))];
  if (form.getAttribute("method")?.toLowerCase() === "post") return holdPost(url.href, fields, form.enctype);
  url.search = new URLSearchParams(fields);
  hold(url.href);
}

/** Stands in for a new window, for pages that open one first and give it an address later. */
function windowStandIn() {
  const go = (url) => hold(absolute(url));
  const place = Object.defineProperty({ assign: go, replace: go }, "href", { get: () => "about:blank", set: go });
  const standIn = { closed: false, close() {}, focus() {}, blur() {}, document: document.implementation.createHTMLDocument() };
  return Object.defineProperty(standIn, "location", { get: () => place, set: go });
}

window.open = (url) => {
  if (!departures.holding) return null;
  if (url) hold(absolute(url));
  return windowStandIn();
};

// A link or form that would open a window is turned on this one, where the `navigate` event can stop it.
function keepInWindow(element) {
  if (departures.holding && element && (element.target || document.querySelector("base[target]"))) element.target = "_self";
}

addEventListener("click", (event) => keepInWindow(event.composedPath().find((it) => it.localName === "a")), true);
addEventListener("submit", (event) => keepInWindow(event.target), true);
for (const name of ["click", "dispatchEvent"]) wrap(HTMLAnchorElement.prototype, name, (call, link) => (keepInWindow(link), call()));

wrap(HTMLFormElement.prototype, "submit", (call, form) => (departures.holding ? holdForm(form) : call()));

wrap(URL, "createObjectURL", (call, _, [blob]) => {
  const url = call();
  if (departures.holding && blob instanceof Blob) departures.blobs.set(url, blob); // it may be revoked at once
  return url;
});

window.navigation?.addEventListener("navigate", (event) => {
  if (!departures.holding || event.destination.sameDocument || !event.cancelable) return;
  event.preventDefault();
  const { destination, formData, sourceElement, downloadRequest } = event;
  if (formData) holdPost(destination.url, formData, (sourceElement?.form ?? sourceElement)?.enctype);
  else hold(destination.url, { filename: downloadRequest || null });
});

/** Starts to hold departures, and to note frames that are pointed at a file. */
function holdDepartures() {
  departures.holding = true;
  departures.framed = new Set(framedUrls());
}

const hasDeparture = () => departures.held.length > 0 || framedUrls().some((url) => !departures.framed.has(url));

function framedUrls() {
  return [...document.querySelectorAll("iframe[src], embed[src], object[data]")].map((it) => it.src || it.data);
}

/** A blob's or data URL's bytes, with the request that brought them if there was one. */
async function describeLocalFile({ url, blob, filename }) {
  const bytes = new Uint8Array(await (blob ?? (await (await native.fetch(url)).blob())).arrayBuffer());
  const origin = traffic.log.findLast((entry) => entry.size === bytes.length);
  const request = origin ? await describeRequest(origin) : null;
  return { request, filename, body: toBase64(bytes), headers: origin?.answerHeaders ?? {} };
}

function holdNewFrames() {
  for (const url of framedUrls().filter((it) => !departures.framed.has(it) && !NOISE.test(it))) hold(url, { framed: true });
}

/** Says where the page wanted to go. */
async function takeDepartures() {
  holdNewFrames();
  const held = departures.held.splice(0);
  departures.last = held;
  const describe = async (it) =>
    isWebUrl(it.url) ? { request: await describeRequest(it), filename: it.filename, framed: it.framed } : describeLocalFile(it);
  return native.Promise.all(held.map(describe));
}

/** Goes where a held departure led, in this frame. */
function depart(index) {
  const { url, form } = departures.last[index];
  if (!form) return location.assign(url);
  const copy = Object.assign(document.createElement("form"), { method: "post", action: url, enctype: form.enctype, target: "_self" });
  for (const [name, value] of form.fields) copy.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  document.documentElement.append(copy);
  HTMLFormElement.prototype.submit.call(copy);
}
