// Finding and pressing what a person could press.

const clickListeners = new WeakSet();

wrap(EventTarget.prototype, "addEventListener", (call, target, [type]) => {
  if (type === "click" && target instanceof Element) clickListeners.add(target);
  return call();
});

/** Whether the element is a link that the crawler can follow by its address. */
function isPlainLink(element) {
  const href = element.localName === "a" ? element.getAttribute("href")?.trim() : null;
  if (!href || /^(javascript:|blob:|data:|#(?![/!].))/i.test(href)) return false;
  return absolute(href) !== location.href || !(element.onclick || clickListeners.has(element));
}

function startsPointer(element, style) {
  const parent = parentOf(element);
  return style.cursor === "pointer" && (!parent || getComputedStyle(parent).cursor !== "pointer");
}

/** Whether the element reacts to a click. A container that only listens on behalf of its children does not count. */
function isControl(element, style = getComputedStyle(element)) {
  if (element.matches("html, body, label, select, option, textarea") || isPlainLink(element)) return false;
  if (element.localName === "input") return /^(button|submit|image)$/.test(element.type);
  if (element.matches("button, summary, a[href], [role=button], [role=tab], [role=link]")) return true;
  if (startsPointer(element, style)) return true;
  if (!element.hasAttribute("onclick") && !element.onclick && !clickListeners.has(element)) return false;
  return element.childElementCount < 12 && element.offsetHeight < 600 && !element.querySelector("a[href], button, main, article");
}

function shownControls(root = document) {
  const found = [];
  for (const element of elementsIn(root)) {
    if (isControl(element) && isShown(element) && !nearest(element, isPlainLink, 6)) found.push(element);
  }
  return found;
}

const textOf = (element) => tidy(element.localName === "input" ? element.value : element.textContent);

/** What the control or its icon is called for those who cannot see it. */
function hintOf(element) {
  const named = [element, ...element.querySelectorAll("[aria-label], [title], [alt]")].slice(0, 4);
  const hints = named.map((it) => it.getAttribute("aria-label") || it.getAttribute("title") || it.getAttribute("alt"));
  return tidy(hints.find(Boolean));
}

/** The class names of the control and its icon. */
function iconNamesOf(element) {
  const parts = [element, ...element.querySelectorAll("i, svg, use, span, img")].slice(0, 5);
  const extra = (it) => ["data-icon", "data-testid", "data-action", "href", "xlink:href", "src"].map((name) => it.getAttribute(name) ?? "");
  return parts.map((it) => `${namesOf(it)} ${extra(it).join(" ")}`).join(" ");
}

const labelOf = (element) => textOf(element) || hintOf(element);
const isCalled = (element, words) => words.test(textOf(element)) || words.test(hintOf(element));

function isDisabled(element) {
  const isOff = (it) => it.disabled || it.getAttribute("aria-disabled") === "true" || /disabled(?![:\w-])/i.test(namesOf(it));
  return Boolean(nearest(element, isOff, 2));
}

/** Whether pressing could change something on the site, going by the control's words and its form. */
function changesState(element) {
  const savesFile = /^\W*save\b.*\b(pdf|file|copy|docx?|xlsx?|csv)\b/i.test(labelOf(element));
  if (isCalled(element, WORDS.changesState) && !savesFile) return true;
  const form = element.type === "submit" || element.type === "image" ? element.form : null;
  return asksForInput(form);
}

/** Whether a form is for more than searching or filtering. ASP.NET wraps a whole page in one form. */
function asksForInput(form) {
  const field = form?.querySelector("textarea, [type=password], [type=email], [type=tel], [type=file]");
  return Boolean(field) && !form.querySelector("[name=__VIEWSTATE]");
}

function press(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const where = { bubbles: true, cancelable: true, composed: true, view: window, clientX: x + width / 2, clientY: y + height / 2 };
  traffic.lastByEndpoint.clear(); // what a press asks for is never a poll
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    element.dispatchEvent(new (type.startsWith("mouse") ? MouseEvent : PointerEvent)(type, { ...where, detail: 1 }));
  }
}

const allRoots = () => [document, ...[...elementsIn()].map((element) => element.shadowRoot).filter(Boolean)];
const selectAll = (selector) => allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);

/** The innermost shown element with these words, preferring an exact match and the page's own content. */
function findByText(words, beside = null) {
  const squeezed = (text) => text.replace(/\s+/g, "");
  const wanted = squeezed(words);
  const innermostIn = (parent) => {
    const holding = [...parent.children].filter((it) => !it.matches("head, script, style") && squeezed(it.textContent).includes(wanted));
    return holding.flatMap((child) => {
      const deeper = innermostIn(child);
      return deeper.length ? deeper : [child];
    });
  };
  const rank = (it) => 4 * (squeezed(it.textContent) !== wanted) + 2 * !nearest(it, isControl, 5) + isFurniture(it);
  const named = (name) => selectAll(`[${name}]`).filter((it) => squeezed(it.getAttribute(name)) === wanted && isShown(it));
  const written = allRoots().flatMap(innermostIn).filter(isShown).sort((a, b) => rank(a) - rank(b));
  const found = written.length ? written : ["alt", "aria-label", "title", "value"].flatMap(named);
  if (!beside) return found[0];
  const shared = nearest(beside, (above) => found.some((it) => above.contains(it)));
  return found.find((it) => shared?.contains(it));
}

/** `row` is the text beside the target, where each row of a list has a control with the same words. */
function findTarget(target, row = "") {
  const beside = row ? findByText(row) : null;
  if (target.startsWith("text=")) return row && !beside ? null : findByText(target.slice(5), beside);
  const matches = selectAll(target);
  return matches.find(isShown) ?? matches.find((element) => element.localName === "select");
}

function setValue(field, value) {
  // Through the prototype, or React would not notice the change.
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, value);
  traffic.lastByEndpoint.clear();
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** Picks an option, and sends its search form if picking alone does nothing. */
async function choose(select, value) {
  const options = [...(select.options ?? [])];
  const option = options.find((it) => it.value === value) ?? options.find((it) => tidy(it.text) === value);
  if (!option) return false;
  const before = activity.events;
  setValue(select, option.value);
  await settle({ patient: true });
  const button = select.form?.querySelector("button:not([type=button], [type=reset]), [type=submit]");
  if (activity.events === before && button && !changesState(button)) {
    press(button);
    await settle({ patient: true });
  }
  return true;
}

/** Does one step of a visit. False means that its target is not there, or not yet. */
async function doStep({ action, target, value }) {
  if (action === "scroll" && !target) {
    await scrollThrough();
    return true;
  }
  const element = findTarget(target, action === "click" ? value : "");
  if (!element || action === "seek") return Boolean(element);
  if (action === "click") press(element);
  if (action === "fill") setValue(element, value);
  if (action === "scroll") {
    element.scrollIntoView({ block: "end", behavior: "instant" });
    element.scrollTo({ top: element.scrollHeight, behavior: "instant" });
  }
  if (action === "select") return choose(element, value);
  await settle({ patient: true });
  return true;
}
