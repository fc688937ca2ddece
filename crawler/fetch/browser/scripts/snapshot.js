// Writes out the page as a person sees it: one tree of HTML, with shadow roots flattened and marks on what is hidden
// or clickable. The live page is not changed.

const VOID_TAGS = new Set("area base br col embed frame hr img input link meta param source track wbr".split(" "));
const NEVER_DRAWN = new Set("head title meta link base script style noscript template source track option optgroup param area".split(" "));
const URL_ATTRIBUTE = /^(href|src|poster|data|data-(src|original|url|href|lazy-src))$/;
const ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

const snapshotNotes = {
  dropped: new WeakSet(), // consent dialogs
  slides: new WeakMap(), // a carousel's picture -> every picture that it showed
  stale: new WeakMap(), // metadata -> what it said before an in-app navigation
};

const escapeHtml = (text) => text.replace(/[&<>"]/g, (character) => ESCAPES[character]);

function childrenOf(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  return assigned.length ? assigned : element.childNodes;
}

function attributesOf(element) {
  let html = "";
  for (let { name, value } of element.attributes) {
    // A frame's HTML ends up in its parent's, which has another base.
    if (window !== top && value && URL_ATTRIBUTE.test(name)) value = absolute(value) || value;
    if (window !== top && name.endsWith("srcset")) value = value.replace(/(^\s*|,\s+)([^\s,]\S*[^\s,])/g, (_, gap, url) => gap + absolute(url));
    if (/^[^\s"'<>/=]+$/.test(name) && !name.startsWith("data-crawl-")) html += ` ${name}="${escapeHtml(value)}"`;
  }
  return html;
}

const backgroundUrl = (style) => /url\("([^"]+)"\)/.exec(style.backgroundImage)?.[1] ?? "";

function backgroundPicture(element, style) {
  const url = backgroundUrl(style);
  if (!isWebUrl(url) || element.matches("html, body") || element.offsetWidth < 100 || element.offsetHeight < 60) return "";
  return `<img src="${escapeHtml(url)}" alt="${escapeHtml(element.ariaLabel ?? element.title ?? "")}" data-crawl-background>`;
}

function isLeftOut(element) {
  if (snapshotNotes.dropped.has(element) || element.localName === "style") return true;
  if (element.localName === "script" && !element.type.includes("json")) return true;
  if (element.matches("meta[charset], meta[http-equiv=content-type i]")) return true; // this text is already decoded
  return snapshotNotes.stale.has(element) && snapshotNotes.stale.get(element) === element.outerHTML;
}

/** `inside` says whether an ancestor is hidden, or is a link or clickable. */
function writeElement(element, inside, out) {
  const tag = element.localName;
  if (isLeftOut(element)) return;
  if (snapshotNotes.slides.has(element)) return void out.push(...snapshotNotes.slides.get(element));
  const style = inside.hidden || NEVER_DRAWN.has(tag) ? null : getComputedStyle(element);
  const hidden = Boolean(style) && (style.display === "none" || style.visibility !== "visible");
  const isDrawn = Boolean(style) && !hidden;
  const clickable = isDrawn && !inside.clickable && isControl(element, style);
  out.push(`<${tag}${attributesOf(element)}${hidden ? " data-crawl-hidden" : ""}${clickable ? " data-crawl-clickable" : ""}>`);
  if (isDrawn) out.push(backgroundPicture(element, style));
  if (tag === "script") out.push(element.textContent.replaceAll("</", "<\\/"));
  else if (tag === "noscript") out.push(element.innerHTML);
  else if (tag !== "iframe") {
    const state = { hidden: inside.hidden || hidden, clickable: inside.clickable || clickable || isPlainLink(element) };
    writeChildren(element, state, out);
  }
  if (!VOID_TAGS.has(tag)) out.push(`</${tag}>`);
  if (isDrawn && element.crawlFrame !== undefined) out.push(`<!--crawl-frame ${element.crawlFrame}-->`);
}

function writeChildren(element, inside, out) {
  for (const child of childrenOf(element)) {
    if (child.nodeType === Node.TEXT_NODE) out.push(escapeHtml(child.data));
    else if (child.nodeType === Node.ELEMENT_NODE) writeElement(child, inside, out);
  }
}

/** The whole document, or only what the body holds when this is a frame. */
function snapshot() {
  const out = [];
  if (window !== top) writeChildren(document.body ?? document.documentElement, {}, out);
  else writeElement(document.documentElement, {}, (out.push("<!doctype html>"), out));
  return out.join("").replace(/<(\/?)frameset\b/g, "<$1div").toWellFormed();
}

/** Notes the metadata of the page that is about to be left, since few routers bring it up to date. */
function noteStaleMetadata() {
  for (const element of document.querySelectorAll("meta[name], meta[property], meta[itemprop], link[rel=canonical], script[type*=json]")) {
    snapshotNotes.stale.set(element, element.outerHTML);
  }
}
