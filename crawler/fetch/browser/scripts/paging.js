// Advances a list by one page: scrolls if that brings anything, and otherwise presses "load more" or "next".

const paging = { scrollers: null, control: null, screens: new Set(), lastPage: 0, dullPages: 0 };

function findScrollers() {
  const scrolls = (it) => it.scrollHeight > it.clientHeight + 20 && it.clientHeight >= 100 && /auto|scroll/.test(getComputedStyle(it).overflowY);
  const inner = [...elementsIn()].filter((it) => it !== document.scrollingElement && scrolls(it) && !it.matches("textarea, select, pre"));
  const area = (it) => it.clientWidth * it.clientHeight;
  const largest = inner.filter((it) => !isFurniture(it)).sort((a, b) => area(b) - area(a)).slice(0, 2);
  return [...largest, document.scrollingElement ?? document.documentElement];
}

function scrollers() {
  if (!paging.scrollers?.every((scroller) => scroller.isConnected)) paging.scrollers = findScrollers();
  return paging.scrollers;
}

/** Scrolls by a share of the scroller's height. Less than all of it, so that no recycled row goes by unseen. */
function scrollBy(scroller, share) {
  const before = scroller.scrollTop;
  scroller.scrollBy({ top: share * Math.min(scroller.clientHeight, innerHeight), behavior: "instant" });
  return Math.abs(scroller.scrollTop - before) >= 1;
}

/** A list shorter than our tall window cannot scroll, but may be waiting for the event. */
function feignScroll(scroller) {
  const isWindow = scroller === document.scrollingElement;
  (isWindow ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isWindow }));
  scroller.dispatchEvent(new WheelEvent("wheel", { bubbles: true, deltaY: 120 }));
}

/** Scrolls to the end as it is now, so that an endless list does not hold the page. */
async function scrollThrough() {
  for (const scroller of findScrollers()) {
    const screens = Math.min(30, Math.ceil((scroller.scrollHeight / scroller.clientHeight - 1) / 0.9));
    feignScroll(scroller);
    for (let n = 0; n < screens && scrollBy(scroller, 0.9); n++) await settle().then(pace);
  }
  await settle();
}

const isInSlider = (element) => nearest(element, (it) => it.localName === "figure" || WORDS.sliderName.test(namesOf(it)), 4);
const isInPager = (element) => nearest(element, (it) => WORDS.pagerName.test(`${namesOf(it)} ${it.ariaLabel ?? ""}`), 4);
const pageNumberOf = (element) => Number(/^\D?(\d{1,5})\D?$/.exec(textOf(element))?.[1]);

function isNextIcon(control) {
  const [text, names] = [textOf(control), iconNamesOf(control)];
  return WORDS.nextArrow.test(text) || (!/[\p{L}\d]/u.test(text) && WORDS.nextName.test(names) && !/last|double|jump/i.test(names));
}

function isCurrent(element) {
  const isMarked = (it) =>
    it.matches("[aria-current]:not([aria-current=false]), [aria-selected=true], [aria-pressed=true], [aria-checked=true]") ||
    /(^|[\s_-])(active|current|selected|checked|cur|on)(\s|$)/i.test(it.getAttribute("class") ?? "");
  return isMarked(element) || (element.parentElement?.childElementCount === 1 && isMarked(element.parentElement));
}

/** The button for the page after the current one, in a row of page numbers. */
function findNextNumber(controls) {
  for (const control of controls.filter((it) => pageNumberOf(it) > 1 && pageNumberOf(it) < 1900 + 1e5 * Boolean(isInPager(it)))) {
    const row = nearest(control, (it) => it !== control && it.childElementCount > 1, 4);
    const cells = row ? [...row.querySelectorAll("*")].filter((it) => !it.childElementCount && pageNumberOf(it)) : [];
    const marked = cells.find((cell) => nearest(cell, isCurrent, 2));
    const inert = cells.find((cell) => isDisabled(cell) || !nearest(cell, (it) => controls.includes(it), 3));
    const current = marked || inert ? pageNumberOf(marked ?? inert) : paging.lastPage || 1;
    if (cells.length > 1 && pageNumberOf(control) === current + 1) return control;
  }
  return null;
}

/** Words that can only be a pager's, on an element that gives no other sign because an ancestor listens for it. */
function unmarkedControls() {
  const isPagerWord = (it) => WORDS.next.test(textOf(it)) || (WORDS.moreName.test(namesOf(it)) && WORDS.more.test(textOf(it)));
  const leaves = selectAll("a, span, li, div").filter((it) => !it.childElementCount && it.textContent.length < 40 && isPagerWord(it));
  return leaves.filter((it) => isShown(it) && !nearest(it, (above) => isPlainLink(above) || above.localName === "button", 4));
}

/** The controls that may bring the next page, the likeliest first. */
function findAdvancers() {
  const isFit = (it) => textOf(it).length < 50 && !changesState(it) && !(isInSlider(it) && !textOf(it).match(/\p{L}/u) && !isInPager(it));
  const controls = [...new Set([...shownControls(), ...unmarkedControls()])].filter((it) => isFit(it) && (!it.closest("aside, body > header") || isInPager(it)));
  const isMore = (it) => (isCalled(it, WORDS.more) || WORDS.moreName.test(namesOf(it))) && !isFurniture(it) && !it.ariaHasPopup;
  const more = controls.filter(isMore);
  const isLone = (it) => more.filter((other) => labelOf(other) === labelOf(it)).length < 3; // not one on each card
  const next = [
    controls.filter((it) => isCalled(it, WORDS.next) || it.getAttribute("rel") === "next"),
    controls.filter(isNextIcon),
  ].flatMap((group) => group.reverse());
  const number = findNextNumber(controls);
  const onward = controls.filter((it) => WORDS.lastArrow.test(textOf(it)) && !next.length);
  const all = [...more.filter(isLone).reverse(), ...next, ...(number ? [number] : []), ...onward];
  return [...new Set(all)].filter((it) => !isDisabled(it)).slice(0, 4);
}

function screenHash() {
  const text = document.body?.innerText.replace(/\d+:\d\d:\d\d/g, "") ?? "";
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash;
}

/** For lists that only show rows which were there all along. */
const showsNewScreen = () => paging.screens.size < paging.screens.add(screenHash()).size;

/** Rows that scrolled past before the walk began have to count as new when they come again. */
function beginWalk() {
  activity.seen.clear();
  noteTree(document);
  return screenHash();
}

/** Whether data came although nothing new was shown, as when a page holds only rows seen before. Twice at most. */
function passedDullPage(logged) {
  const isPage = (entry) => broughtData(entry) && entry.size > 300 && entry.text !== paging.dullText;
  const page = traffic.log.slice(logged).findLast(isPage);
  paging.dullText = page?.text;
  return Boolean(page) && ++paging.dullPages <= 2;
}

async function tryControl(control, hasAdvanced) {
  const [label, logged] = [labelOf(control), traffic.log.length];
  const appends = WORDS.more.test(label) || WORDS.moreName.test(namesOf(control));
  if (!paging.isProven) showsNewScreen();
  await pace();
  press(control);
  await settle({ patient: true });
  if (appends) departures.held.length = 0; // a "more" that leaves the page leads to another section
  if (hasAdvanced()) Object.assign(paging, { isProven: true, dullPages: 0 });
  else if (!passedDullPage(logged) && (paging.isProven || !showsNewScreen())) return false;
  paging.lastPage = Number(label) || 0;
  paging.control = paging.lastPage ? null : { element: control, label };
  if (!appends) for (const scroller of scrollers()) scroller.scrollTo({ top: 0, behavior: "instant" });
  return true;
}

async function advanceByControl(hasAdvanced) {
  const { element, label } = paging.control ?? {};
  const isStillThere = element?.isConnected && labelOf(element) === label && isShown(element);
  if (isStillThere && !isDisabled(element) && (await tryControl(element, hasAdvanced))) return true;
  if (isStillThere) return false; // the pager that has worked so far says that this is the end
  for (const control of findAdvancers()) if (control.isConnected && (await tryControl(control, hasAdvanced))) return true;
  return false;
}

async function advanceByScrolling(hasAdvanced) {
  for (const scroller of scrollers()) {
    for (let n = 0; n < 200 && scrollBy(scroller, 0.85); n++) {
      await settle();
      if (hasAdvanced()) return true;
      await pace();
    }
  }
  return false;
}

/** The last try before a list is called finished: back up, come down again, and give slow handlers time. */
async function advanceByNudging(hasAdvanced) {
  paging.scrollers = null;
  for (const share of [-0.85, 0.4, 0.5]) {
    const moved = scrollers().filter((scroller) => scrollBy(scroller, share));
    if (moved.length) await nextFrame();
  }
  scrollers().forEach(feignScroll);
  if (activity.intervals.size || activity.hasChannel) await sleep(600);
  await settle({ patient: true });
  return hasAdvanced() || advanceByScrolling(hasAdvanced);
}

/** Whether the list went on. A recipe may say how, with a step. */
async function advance(step) {
  const before = activity.novelty;
  const hasAdvanced = () => activity.novelty > before || departures.held.some((it) => !it.framed);
  traffic.lastByEndpoint.clear();
  if (step && (step.action !== "scroll" || step.target)) {
    const control = findTarget(step.target);
    if (!control || isDisabled(control)) return false;
    return step.action === "click" ? tryControl(control, hasAdvanced) : (await doStep(step)) && hasAdvanced();
  }
  if (await advanceByScrolling(hasAdvanced)) return true;
  return (!step && (await advanceByControl(hasAdvanced))) || advanceByNudging(hasAdvanced);
}
