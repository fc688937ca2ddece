// The files of this folder share one scope and run in every frame before the page's own scripts (see script.py).

const native = {
  fetch: window.fetch.bind(window),
  setTimeout: window.setTimeout.bind(window),
  clearTimeout: window.clearTimeout.bind(window),
  requestAnimationFrame: window.requestAnimationFrame.bind(window),
  postTask: scheduler.postTask.bind(scheduler),
  stringify: JSON.stringify,
  Promise,
};
const clock = performance.now.bind(performance);
const sleep = (ms) => new native.Promise((resolve) => native.setTimeout(resolve, ms));

/** What earlier pages of this site showed about its endpoints, timers and spinners, and what this page adds. */
const lessons = { known: {}, fresh: {} };

function learn(key, verdict) {
  if (lessons.known[key] !== verdict && lessons.known[key] !== "polls") lessons.known[key] = lessons.fresh[key] = verdict;
}

/** Replaces a method with `wrapper(callOriginal, self, args)`. */
function wrap(owner, name, wrapper) {
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, args) => wrapper((given = args) => Reflect.apply(original, self, given), self, args),
  });
}

function absolute(url) {
  return URL.parse(url, document.baseURI)?.href ?? "";
}

const isWebUrl = (url) => /^https?:/.test(url);
const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim().toWellFormed();

/** The element, and every element below it, in shadow roots too. */
function* elementsIn(root = document) {
  for (const element of root.querySelectorAll("*")) {
    yield element;
    if (element.shadowRoot) yield* elementsIn(element.shadowRoot);
  }
}

const parentOf = (node) => node.parentElement ?? node.getRootNode().host ?? null;
const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
const namesOf = (element) => `${element.getAttribute("class") ?? ""} ${element.getAttribute("id") ?? ""}`;

/** The element or its nearest ancestor, within `levels` and short of the body, that passes the test. */
function nearest(element, test, levels = Infinity) {
  for (let at = element; at && at !== document.body && levels-- > 0; at = parentOf(at)) if (test(at)) return at;
  return null;
}

/** Whether the element belongs to the site's frame (header, menu, sidebar, footer) rather than to the page. */
function isFurniture(element) {
  const part = element.closest("header, footer, aside, nav, [role=banner], [role=contentinfo]");
  return Boolean(part) && !part.parentElement?.closest(part.localName === "aside" ? "article" : "article, main");
}
