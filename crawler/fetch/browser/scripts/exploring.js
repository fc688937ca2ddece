// What a thorough visit does besides scrolling: expanders, carousels, lightboxes and state that only the page has.

const MOST_SLIDES = 200;
const MOST_EXPANDERS = 100;
const MOST_PARTS = 60;
const OPENS_GALLERY = /^\W*(view|see|show|open|load|browse)\b.{0,15}\b(gallery|slideshow|album|photos|pictures|images)\b|(查看|浏览|展开|打开).{0,4}(图集|相册|图片|大图)/i;
const STATE_NAME = /^__|state|data|store|initial|payload|context/i;
const builtInGlobals = new Set(Object.keys(window));

async function openExpanders(isItem) {
  const isExpander = (it) => textOf(it).length < 50 && (isCalled(it, WORDS.expand) || isCalled(it, OPENS_GALLERY)) && !isCalled(it, WORDS.comments);
  const isClosed = (it) => it.ariaExpanded !== "true" && !it.ariaHasPopup && !it.matches("details[open] > summary");
  const pressed = new Set();
  const isFit = (it) => !pressed.has(it) && isExpander(it) && isClosed(it) && !isFurniture(it) && !changesState(it);
  // In an item, one "continue reading" may bring the next. On a list, that would be its "show more".
  for (let rounds = isItem ? MOST_PARTS : 1, found; rounds-- && (found = shownControls(contentRoot()).filter(isFit)).length; ) {
    const before = activity.novelty;
    for (const expander of found.slice(0, MOST_EXPANDERS)) {
      const key = `expander ${labelOf(expander)} ${namesOf(expander)}`;
      if (!expander.isConnected || lessons.known[key] === "leaves") continue;
      if (!(await pressInPlace(expander)) || departures.held.splice(0).length) learn(key, "leaves");
    }
    if (activity.novelty === before) found.forEach((it) => pressed.add(it));
  }
}

/** The element whose own paragraphs hold the most text. */
function bodyOfText() {
  const sizes = new Map();
  for (const it of selectAll("p").filter(isShown)) sizes.set(parentOf(it), (sizes.get(parentOf(it)) ?? 0) + it.textContent.length);
  return [...sizes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** Turns the pages of an item that a script shows one at a time, so that the snapshot has them all. */
async function turnPages() {
  const isNextPage = (it) => /next page|下一[页頁]|次のページ|nächste seite|page suivante/i.test(labelOf(it)) && !isDisabled(it);
  const findButton = () => shownControls(contentRoot()).find((it) => isNextPage(it) && !nearest(it, (above) => /comment/i.test(namesOf(above))));
  const pages = new Set();
  for (let body = findButton() && bodyOfText(); body && pages.size < MOST_PARTS; body = bodyOfText()) {
    const html = [];
    writeChildren(body, {}, html);
    if (pages.size === pages.add(html.join("")).size) break;
    const button = findButton();
    if (!button || !(await pressInPlace(button)) || departures.held.splice(0).length) break;
  }
  if (pages.size > 1 && bodyOfText()) snapshotNotes.slides.set(bodyOfText(), ["<div>", ...pages, "</div>"]);
}

/** A tab of attachments or pictures may load only when it is opened. It is left open, so its buttons can be pressed. */
async function openFileTabs() {
  const holdsFiles = (it) => /^\W*(documents?|attachments?|downloads?|files|resources|photos|images|gallery|附件|相关文件|图集)\W*\d*\W*$/i.test(textOf(it));
  const isTab = (it) => it.matches("[role=tab], summary") || /tab|accordion/i.test(`${namesOf(it)} ${namesOf(parentOf(it))}`);
  const tabs = shownControls(contentRoot()).filter((it) => isTab(it) && holdsFiles(it) && !isCurrent(it) && !isFurniture(it));
  const panels = selectAll("[role=tabpanel], [class*=tab-pane], [class*=tabpanel]").filter(isShown);
  if (panels.some((panel) => panel.querySelectorAll("a[href]").length > 7)) return; // a list's tabs are lists of their own
  for (const tab of tabs.slice(0, 4)) {
    await pressInPlace(tab);
    departures.held.length = 0;
    panels.push(...selectAll("[role=tabpanel], [class*=tab-pane], [class*=tabpanel]").filter(isShown));
  }
  for (const panel of panels.filter((it) => !isShown(it))) {
    panel.hidden = false;
    panel.style.setProperty("display", "block", "important");
  }
}

function contentPictures(root = contentRoot()) {
  const isSmall = (img) => img.matches("[width], [height]") && Math.max(img.getAttribute("width"), img.getAttribute("height")) < 100;
  const isContent = (img) => isWebUrl(img.src) && !isSmall(img) && !isFurniture(img) && !nearest(img, isPlainLink, 6);
  return [...elementsIn(root)].filter((it) => it.localName === "img" && isShown(it) && isContent(it));
}

/** Whether the page's data names this picture, in which case it names the other slides too. */
function isNamedInData(url) {
  const name = new URL(url).pathname.split("/").at(-1).replace(/\.\w+$/, "");
  const texts = [...traffic.log.map((entry) => entry.text), ...[...document.scripts].filter((it) => it.type.endsWith("/json")).map((it) => it.text)];
  return name.length > 5 && texts.some((text) => text?.includes(name));
}

function findSlideButton(frame) {
  const isNext = (it) => /next|下一|次|다음/i.test(labelOf(it)) || isCalled(it, WORDS.next) || isNextIcon(it);
  return shownControls(frame).find((it) => textOf(it).length < 20 && isNext(it) && !isDisabled(it) && !isInPager(it));
}

async function stepCarousel(frame) {
  const shownSlide = () => {
    const img = contentPictures(frame).find((it) => !it.closest("button"));
    const figure = img?.closest("figure");
    return img && { url: img.src, unit: figure && frame.contains(figure) ? figure : img };
  };
  const slides = new Map();
  for (let slide; (slide = shownSlide()) && !slides.has(slide.url) && slides.size < MOST_SLIDES; ) {
    const html = [];
    writeElement(slide.unit, {}, html);
    slides.set(slide.url, html.join(""));
    const button = findSlideButton(frame);
    if (!button || !(await pressInPlace(button)) || departures.held.splice(0).length) break;
  }
  if (slides.size > 1 && shownSlide()) snapshotNotes.slides.set(shownSlide().unit, [...slides.values()]);
}

async function stepCarousels() {
  for (const img of contentPictures().slice(0, 50)) {
    const holdsOnlyIt = (it) => it.querySelectorAll("img:not(button img)").length === 1 && it.textContent.length < 1000;
    const frame = nearest(parentOf(img), (it) => holdsOnlyIt(it) && findSlideButton(it), 4);
    if (frame && !isNamedInData(img.src)) await stepCarousel(frame);
  }
}

async function reveal(isItem) {
  if (contentRoot() === document) await scrollThrough();
  await openExpanders(isItem);
  if (isItem) await turnPages();
  await openFileTabs();
  await stepCarousels();
  for (const scroller of findScrollers()) scroller.scrollTo({ top: 0, behavior: "instant" });
  await settle();
}

/** The pictures in dialogs and other layers over the page, the one nearest the middle first. */
function overlaidPictures() {
  const offCentre = ({ element }) => {
    const { left, right } = element.getBoundingClientRect();
    return Math.abs(left + right - innerWidth);
  };
  const urlOf = (it) => (it.localName === "img" ? it.src : backgroundUrl(getComputedStyle(it)));
  const found = [...elementsIn()].filter((it) => it.matches("img, [style*=url]") && it.checkVisibility() && overlayOf(it));
  const pictures = found.map((element) => ({ element, url: urlOf(element) })).filter(({ url }) => isWebUrl(url));
  return pictures.sort((a, b) => b.element.offsetWidth - a.element.offsetWidth || offCentre(a) - offCentre(b));
}

async function enlargedFrom(img) {
  const [before, controls] = [new Set(overlaidPictures().map(({ url }) => url)), new Set(shownControls())];
  if (!(await pressInPlace(img))) return null;
  const shown = overlaidPictures().find(({ url, element }) => !before.has(url) && element !== img && url !== img.src && !element.closest("button"));
  const opened = departures.held.splice(0).find(({ url }) => /\.(jpe?g|png|webp|avif|gif)(\?|$)/i.test(url));
  if (shown && overlayOf(shown.element) !== overlayOf(img)) await closeOverlay(shownControls().filter((it) => !controls.has(it)), overlayOf(shown.element));
  return shown?.url ?? opened?.url;
}

async function enlargePictures() {
  const enlarged = {};
  const isSafe = (img) => !nearest(img, (it) => isControl(it) && (changesState(it) || textOf(it).length > 200), 4);
  for (const img of contentPictures().filter(isSafe).slice(0, 2)) {
    const pressed = img.src;
    const larger = img.isConnected && (await enlargedFrom(img));
    if (larger) enlarged[pressed] = larger;
  }
  return enlarged;
}

/** The page's own global variables that look like its state, as JSON. */
function liveState() {
  const state = {};
  for (const name of Object.keys(window).filter((it) => !builtInGlobals.has(it) && STATE_NAME.test(it) && it !== "dataLayer")) {
    try {
      const value = window[name];
      const json = value && Object.getPrototypeOf(value) === Object.prototype ? stringifyPlainly(value) : "";
      if (json.length > 100 && json.length < MAX_BODY_BYTES) state[name] = json;
    } catch {
      // circular, so a framework's machinery rather than data
    }
  }
  return state;
}
