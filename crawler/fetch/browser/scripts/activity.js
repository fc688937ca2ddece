// Watches what a page does besides requests: the timers that it sets and the content that it adds.

const BRIEF_TIMER_MS = 60;
const IDLE_MS = 200;
const SPINNER_NAME = /spinner|skeleton|shimmer|(^|[\s_-])(loading|loader)($|[\s_-])|animate-(pulse|spin)/i;
const CLOCK_TEXT = /\d:\d\d:\d\d|\d ?(s|secs?|seconds?|秒前?)( ago)?$/;

const activity = {
  events: 0, // requests begun or ended, and new content
  lastAt: 0,
  novelty: 0, // characters of text, links and pictures that this visit had not seen before
  seen: new Set(),
  spinners: new Set(),
  timers: new Map(),
  firings: new Map(),
  running: null, // the timer whose callback is on the stack
  intervals: new Set(),
  inInterval: false,
  streams: new Set(),
  hasChannel: false, // a socket or worker, which may bring content at any time
};

function noteActivity() {
  activity.events++;
  activity.lastAt = clock();
}

/** Runs a timer's callback and learns whether that kind of timer is worth waiting for. */
function runTimer(timer, run) {
  const before = activity.events;
  activity.timers.delete(timer.id);
  activity.firings.set(timer.key, (activity.firings.get(timer.key) ?? 0) + 1);
  activity.running = timer;
  try {
    return run();
  } finally {
    activity.running = null;
    if (timer.delay > BRIEF_TIMER_MS && lessons.known[timer.key] !== "useful") {
      const verdict = { delay: 0, depth: 0 }; // holds the page until the callback's effects have shown
      activity.timers.set(verdict, verdict);
      nextFrame().then(() => {
        activity.timers.delete(verdict);
        learn(timer.key, activity.events > before && !timer.repeats ? "useful" : "idle");
      });
    }
  }
}

wrap(window, "setTimeout", (call, _, [callback, wanted, ...rest]) => {
  if (typeof callback !== "function") return call();
  const delay = Number(wanted) || 0;
  const source = Function.prototype.toString.call(callback).slice(0, 60);
  const parent = activity.running;
  const timer = { delay, key: `timer ${Math.round(Math.log2(delay + 1) * 2)} ${source}`, depth: parent ? parent.depth + 1 : 0 };
  if (parent?.key === timer.key) parent.repeats = timer.repeats = true;
  timer.id = call([(...args) => runTimer(timer, () => callback.apply(window, args)), wanted, ...rest]);
  if (!activity.inInterval) activity.timers.set(timer.id, timer);
  return timer.id;
});

wrap(window, "setInterval", (call, _, [callback, ...rest]) => {
  if (typeof callback !== "function") return call();
  const tick = (...args) => {
    activity.inInterval = true;
    try {
      callback.apply(window, args);
    } finally {
      activity.inInterval = false;
    }
  };
  const id = call([tick, ...rest]);
  activity.intervals.add(id);
  return id;
});

for (const name of ["clearTimeout", "clearInterval"]) {
  wrap(window, name, (call, _, [id]) => {
    activity.timers.delete(id);
    activity.intervals.delete(id);
    return call();
  });
}

wrap(window, "requestIdleCallback", (call, _, [callback, options]) => {
  // A busy machine is never idle. With no longer a limit than the marker below, the callback runs ahead of it.
  const id = call([callback, { timeout: Math.min(options?.timeout || IDLE_MS, IDLE_MS) }]);
  const timer = { delay: 0, depth: 0, key: `idle ${Function.prototype.toString.call(callback).slice(0, 60)}` };
  timer.id = timer;
  activity.timers.set(timer, timer);
  call([() => runTimer(timer, () => {}), { timeout: IDLE_MS }]);
  return id;
});

for (const name of ["WebSocket", "Worker"]) {
  window[name] = new Proxy(window[name], {
    construct(...args) {
      activity.hasChannel = true;
      return Reflect.construct(...args);
    },
  });
}

function noteContent(text) {
  if (!text || activity.seen.has(text)) return;
  activity.seen.add(text);
  activity.novelty += text.length;
  noteActivity();
}

function noteText(node) {
  const text = node.data.trim();
  const parent = node.parentElement;
  if (text.length < 2 || parent?.matches("script, style")) return;
  if (text.length < 30 && WORDS.loading.test(text)) return parent && activity.spinners.add(parent);
  if (text.length > 60 || (/\p{L}/u.test(text) && !CLOCK_TEXT.test(text))) noteContent(text);
}

function looksBusy(element) {
  if (element.localName === "img" || element === document.body || element === document.documentElement) return false;
  if (element.getAttribute("aria-busy") === "true" || SPINNER_NAME.test(namesOf(element))) return true;
  return element.getAttribute("role") === "progressbar" && !element.hasAttribute("aria-valuenow");
}

function noteTree(node) {
  if (node.nodeType === Node.TEXT_NODE) return noteText(node);
  if (node.nodeType === Node.ELEMENT_NODE) {
    if (looksBusy(node)) activity.spinners.add(node);
    if (node.localName === "a") noteContent(node.getAttribute("href"));
    if (node.localName === "img" && !NOISE.test(node.src)) noteContent(node.getAttribute("src")?.slice(0, 300));
    if (node.shadowRoot) watchTree(node.shadowRoot);
  }
  for (let child = node.firstChild; child; child = child.nextSibling) noteTree(child);
}

const contentObserver = new MutationObserver((changes) => {
  for (const { type, target, addedNodes } of changes) {
    if (type === "childList") addedNodes.forEach(noteTree);
    else if (type === "characterData") noteTree(target);
    else if (looksBusy(target)) activity.spinners.add(target);
  }
});

function watchTree(root) {
  contentObserver.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ["class", "aria-busy"] });
  noteTree(root);
}

document.addEventListener("DOMContentLoaded", () => watchTree(document));

wrap(Element.prototype, "attachShadow", (call, _, [options]) => {
  const root = call([{ ...options, mode: "open" }]);
  watchTree(root);
  return root;
});
