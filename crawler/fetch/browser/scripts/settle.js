// Decides when a page is ready: its content is there, and nothing that could add to it is under way.

const PATIENCE_MS = { poll: 300, request: 4000, likelyData: 12000, timer: 1100, spinner: 3000, restless: 20000 };
const FULL_PAGE = 200;

/** Lets the page draw, so that its observers fire, and then run whatever it has queued. */
async function nextFrame() {
  await new native.Promise((resolve) => {
    const timer = native.setTimeout(resolve, 100); // frames out of sight are never drawn
    native.requestAnimationFrame(() => resolve(native.clearTimeout(timer)));
  });
  await queuedTasks();
}

function queuedTasks() {
  return new native.Promise((resolve) => {
    const timer = native.setTimeout(resolve, 250);
    native.postTask(() => resolve(native.clearTimeout(timer)), { priority: "background" });
  });
}

/** Roughly how many characters the page shows outside its frame, up to FULL_PAGE. */
function contentAmount() {
  let amount = 0;
  const count = (node) => {
    if (node.nodeType === Node.TEXT_NODE) amount += node.data.trim().length * (/[\u3000-\ud7af]/.test(node.data) ? 2 : 1);
    if (node.nodeType !== Node.ELEMENT_NODE) return amount >= FULL_PAGE;
    if (node.matches("script, style, noscript, header, footer, nav, aside, [hidden], [role=dialog]")) return false;
    if (node.matches("img, iframe, frame, embed, object")) amount += 25;
    for (const root of [node.shadowRoot, node]) {
      for (let child = root?.firstChild; child; child = child.nextSibling) if (count(child)) return true;
    }
    return amount >= FULL_PAGE;
  };
  if (document.body) count(document.body);
  return Math.min(amount, FULL_PAGE);
}

const hasContent = () => contentAmount() === FULL_PAGE;

const spinnerKey = (element) => `spinner ${element.localName} ${namesOf(element).slice(0, 60)}`;

function isInView(element) {
  setCurtain(false);
  const { top, bottom } = element.getBoundingClientRect();
  return top < innerHeight && bottom >= 0 && isShown(element) && !nearest(element, (it) => getComputedStyle(it).opacity === "0");
}

function shownSpinners() {
  for (const element of activity.spinners) {
    const isBusy = element.isConnected && (looksBusy(element) || WORDS.loading.test(element.textContent));
    if (!isBusy) activity.spinners.delete(element);
  }
  return [...activity.spinners].filter((element) => lessons.known[spinnerKey(element)] !== "idle" && isInView(element));
}

/** How long a request may stay open before it is taken for a long poll. `isBare` says if the page looks unfinished. */
function patienceFor(entry, isBare) {
  const lesson = lessons.known[entry.waitKey];
  if (entry.noise || entry.polled || lesson === "polls") return 0;
  const isNamedAsPoll = entry.kind !== "script" && POLL_NAME.test(entry.endpoint);
  if (lesson === "lingers") return !isNamedAsPoll && (entry.caused && !entry.follows || isBare()) ? PATIENCE_MS.request : 0;
  if (!isNamedAsPoll) return entry.caused || isBare() || isAboutPage(entry) ? PATIENCE_MS.likelyData : PATIENCE_MS.request;
  const hasParameters = entry.sent || (entry.url.includes("?") && !entry.follows);
  return hasParameters || entry.caused || isBare() ? PATIENCE_MS.request : PATIENCE_MS.poll;
}

function awaitsRequest() {
  const open = [...traffic.open].filter((entry) => !entry.givenUp);
  const isKnownData = (entry) => lessons.known[entry.waitKey] === "feeds" && !entry.polled && !entry.noise;
  if (open.some((entry) => entry.retrying || isKnownData(entry))) return true;
  let bare;
  const isBare = () => (bare ??= !hasContent() || shownSpinners().length > 0);
  return open.some((entry) => clock() - entry.startedAt < patienceFor(entry, isBare));
}

/** The first of its kind is left open, so that an answer can still show it to be slow data after all. */
function giveUpOnRequests() {
  for (const entry of traffic.open) {
    if (entry.givenUp || entry.noise) continue;
    entry.givenUp = true;
    if (/lingers|polls/.test(lessons.known[entry.waitKey])) hangUp(entry);
    else if (!entry.polled) learn(entry.waitKey, "lingers");
  }
  for (const stream of activity.streams) stream.close();
  activity.streams.clear();
}

function awaitsTimer(patient) {
  for (const { delay, key, depth, repeats } of activity.timers.values()) {
    if (delay > PATIENCE_MS.timer || depth > 3) continue;
    const isBrief = delay <= BRIEF_TIMER_MS;
    const isRoutine = (activity.firings.get(key) ?? 0) > (isBrief ? 20 : 3) && lessons.known[key] !== "useful";
    if (isBrief ? patient || !isRoutine : !repeats && (patient || (lessons.known[key] !== "idle" && !isRoutine))) return true;
  }
  return false;
}

/** A page that shows a spinner, or nothing, gets a while longer if anything could still change that. */
function awaitsContent(since) {
  if (!activity.timers.size && !activity.intervals.size && !activity.streams.size && !activity.hasChannel) return false;
  const spinners = shownSpinners();
  if (!spinners.length && (activity.staysBare || hasContent())) return false;
  if (clock() - Math.min(activity.lastAt || since, since + PATIENCE_MS.spinner) < PATIENCE_MS.spinner) return true;
  if (hasContent()) for (const element of spinners) learn(spinnerKey(element), "idle");
  else activity.staysBare = true;
  return false;
}

/**
 * Resolves when the page is ready. `patient` also waits for timers that have so far done nothing.
 * A page that never stops changing is taken as it is once no request has been open for a while.
 */
async function settle({ patient = false } = {}) {
  await documentLoaded;
  const since = clock();
  let answeredAt = since;
  const isWaiting = () => (clock() - answeredAt < 3000 && awaitsTimer(patient)) || awaitsContent(since);
  for (let rounds = 0; awaitsRequest() || (rounds < 20 && clock() - since < PATIENCE_MS.restless); ) {
    if (awaitsRequest()) {
      await requestEndedOr(50);
      answeredAt = clock();
    } else if (isWaiting()) await sleep(8);
    else if ((await staysQuiet()) && !awaitsRequest() && !isWaiting()) break;
    else if (!awaitsRequest()) rounds++;
  }
  giveUpOnRequests();
}

/** Lets the page act on what it has, and says whether that led to nothing more. */
async function staysQuiet() {
  await queuedTasks();
  if (awaitsRequest()) return false;
  const before = activity.events;
  if (curtain.wantsFrame) setCurtain(false);
  await (curtain.isDrawn ? queuedTasks() : nextFrame());
  return activity.events === before && !(curtain.isDrawn && curtain.wantsFrame);
}

function requestEndedOr(ms) {
  return new native.Promise((resolve) => {
    const timer = native.setTimeout(resolve, ms);
    traffic.onEnd = () => resolve(native.clearTimeout(timer));
  });
}

// Many pages start work on `load`, but an advert can hold that event back for long.
const documentLoaded = new native.Promise((resolve) => {
  if (document.readyState === "complete") resolve();
  addEventListener("load", resolve);
  document.addEventListener("DOMContentLoaded", () => native.setTimeout(resolve, 1000));
});
