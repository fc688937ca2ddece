// Pressing things on a page that we mean to stay on.

let requestsWhenPaced = 0;

/** Waits for the site's pace. The crawler has already asked for one action, and only those that made a request count. */
async function pace() {
  if (traffic.begun > requestsWhenPaced) await window.__crawlPace();
  requestsWhenPaced = traffic.begun;
}

/** Shows the app's router another address, as the back button would. */
async function route(url) {
  const oldURL = location.href;
  history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate", { state: null }));
  if (oldURL.split("#")[0] === url.split("#")[0]) dispatchEvent(new HashChangeEvent("hashchange", { oldURL, newURL: url }));
  await settle();
}

const withoutAnchor = (url) => url.replace(/#(?![/!]).*/, "");

/** False if the press took the app to another page; it is then brought back, and that page's requests are forgotten. */
async function pressInPlace(element) {
  const [home, logged] = [location.href, traffic.log.length];
  await pace();
  press(element);
  await settle({ patient: traffic.pressing });
  if (withoutAnchor(location.href) === withoutAnchor(home) || element.isConnected) return true;
  await route(home);
  traffic.log.length = logged;
  return false;
}

let openedDialog = null;

/** Once a step has opened a dialog, that is the content, and the list behind it is not. */
const contentRoot = () => (openedDialog?.isConnected && isShown(openedDialog) ? openedDialog : document);

function shownDialogs() {
  const isLarge = (it) => it.offsetWidth >= 300 && it.offsetHeight >= 200;
  return [...elementsIn()].filter((it) => isOverlay(it) && isShown(it) && isLarge(it) && it.textContent.trim());
}

async function doStepNotingDialogs(step) {
  const before = new Set(shownDialogs());
  const isDone = await doStep(step);
  openedDialog = shownDialogs().find((dialog) => !before.has(dialog)) ?? openedDialog;
  return isDone;
}

const isOverlay = (it) => it.matches("dialog, [role=dialog], [aria-modal]") || getComputedStyle(it).position === "fixed";

function overlayOf(element) {
  return nearest(element, isOverlay);
}

async function closeOverlay(controls, backdrop = null) {
  const closer = controls.find((it) => isCalled(it, WORDS.close) || /^[×✕✖xX]$/.test(textOf(it)) || /close/i.test(namesOf(it)));
  if (closer) press(closer);
  else document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", keyCode: 27, bubbles: true }));
  await settle();
  if (backdrop?.isConnected && isShown(backdrop)) press(backdrop);
}
