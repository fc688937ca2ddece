// Decides when a page is ready: its content is there, and nothing that could add to it is under way.

const PATIENCE_MS = { poll: 300, request: 4000, bareRequest: 12000, timer: 1100, spinner: 3000 };
const POLL_NAME = /poll|comet|subscri|notif|updates|events|stream|listen|watch|live|wait|push|presence|unread/i;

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

/** Whether the page shows more than its frame. Stops reading as soon as it knows. */
function hasContent() {
  let amount = 0;
  const count = (node) => {
    if (node.nodeType === Node.TEXT_NODE) amount += node.data.trim().length * (/[\u3000-\ud7af]/.test(node.data) ? 2 : 1);
    if (node.nodeType !== Node.ELEMENT_NODE) return amount >= 200;
    if (node.matches("script, style, noscript, header, footer, nav, aside, [hidden], [role=dialog]")) return false;
    if (node.matches("img, iframe, frame, embed, object")) amount += 25;
    for (const root of [node.shadowRoot, node]) {
      for (let child = root?.firstChild; child; child = child.nextSibling) if (count(child)) return true;
    }
    return amount >= 200;
  };
  return Boolean(document.body) && count(document.body);
}

const spinnerKey = (element) => `spinner ${element.localName} ${namesOf(element).slice(0, 60)}`;

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top < innerHeight && bottom >= 0 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

function shownSpinners() {
  for (const element of activity.spinners) {
    const isBusy = element.isConnected && (looksBusy(element) || WORDS.loading.test(element.textContent));
    if (!isBusy) activity.spinners.delete(element);
  }
  return [...activity.spinners].filter(isInView);
}

/** How long a request may stay open before it is taken for a long poll. */
function patienceFor(entry, isBare) {
  const lesson = lessons.known[entry.endpoint];
  if (entry.noise || entry.polled || (lesson === "lingers" && !isBare())) return 0;
  if (lesson === "lingers") return POLL_NAME.test(entry.url) ? 0 : PATIENCE_MS.request;
  if (lesson === "feeds" || entry.retrying || entry.onClick) return Infinity;
  const isPollLike = POLL_NAME.test(new URL(entry.url).pathname.split("/").at(-1));
  if (isBare()) return PATIENCE_MS[isPollLike ? "request" : "bareRequest"];
  return PATIENCE_MS[isPollLike && entry.kind !== "script" ? "poll" : "request"];
}

function awaitsRequest() {
  let bare;
  const isBare = () => (bare ??= !hasContent() || shownSpinners().some((it) => lessons.known[spinnerKey(it)] !== "idle"));
  const open = [...traffic.open].filter((entry) => !entry.givenUp);
  if (open.some((entry) => lessons.known[entry.endpoint] === "feeds" && !entry.polled && !entry.noise)) return true;
  if (open.some((entry) => clock() - entry.startedAt < patienceFor(entry, isBare))) return true;
  for (const entry of open) {
    entry.givenUp = true;
    if (!entry.noise && !entry.polled) learn(entry.endpoint, "lingers");
  }
  return false;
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
  const spinners = shownSpinners().filter((element) => lessons.known[spinnerKey(element)] !== "idle");
  const canChange = activity.timers.size || activity.intervals.size || activity.hasChannel;
  if (!canChange || (!spinners.length && (activity.staysBare || hasContent()))) return false;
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
  let restless = 0;
  for (let idleSince = since; ; ) {
    if (awaitsRequest()) {
      await requestEndedOr(50);
      idleSince = clock();
      if (idleSince - since < 20000 || awaitsRequest()) continue;
      return;
    }
    if ((clock() - idleSince < 3000 && awaitsTimer(patient)) || awaitsContent(since)) {
      await sleep(8);
      continue;
    }
    await queuedTasks();
    const before = activity.events;
    if (awaitsRequest()) continue;
    await nextFrame();
    const isQuiet = activity.events === before || ++restless > 20;
    if (isQuiet && !awaitsRequest() && (clock() - idleSince >= 3000 || !awaitsTimer(patient)) && !awaitsContent(since)) return;
  }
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
