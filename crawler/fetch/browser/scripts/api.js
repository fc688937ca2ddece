// What the crawler calls. Each call is one protocol message, so the common ones do several things.

async function report({ dom = false } = {}) {
  const latency = quickestAnswer();
  const traffic = await takeTraffic();
  if (dom) setCurtain(false);
  return { url: location.href, traffic, latency, html: dom ? snapshot() : "", content: contentAmount() };
}

async function ready() {
  await settle();
  await dismissConsent();
}

/** Asks the page's router for another address. Null means that it did not react. */
async function hop({ url, dom }) {
  traffic.log = [];
  activity.staysBare = false;
  for (const store of [traffic.lastByEndpoint, activity.seen, activity.firings]) store.clear();
  const before = activity.novelty;
  noteStaleMetadata();
  curtain.wantsFrame = false;
  setCurtain(true);
  await route(url);
  const fetched = traffic.log.some((entry) => entry.endedAt && !entry.noise && !entry.polled);
  return activity.novelty - before > (fetched ? 0 : 100) && (fetched || dom) ? report({ dom }) : null;
}

/** Runs an action with the page's ways out held back, and says where it wanted to go. */
async function holding(action, { pressing = false } = {}) {
  const logged = traffic.log.length;
  holdDepartures();
  traffic.pressing = pressing;
  try {
    const answer = { result: await action(), departures: await takeDepartures() };
    const caused = traffic.log.slice(logged);
    if (!answer.departures.length && !caused.some(broughtData)) for (const entry of caused) entry.wasAllThatHappened = true;
    return answer;
  } finally {
    departures.holding = traffic.pressing = false;
    departures.blobs.clear();
  }
}

const commands = {
  ready,
  report,
  hop,
  depart,
  countDownloads,
  pressDownload: (index) => holding(() => pressDownload(index), { pressing: true }),
  enlarge: () => holding(enlargePictures, { pressing: true }),
  reveal: (isItem) => holding(() => reveal(isItem)),
  survey: () => ({ choices: findChoices(), state: liveState() }),
  contentAmount,
  screenHash,
  beginWalk,
  step: (step) => holding(() => doStepNotingDialogs(step)),
  advance: (step) => holding(() => advance(step)),
};

Object.defineProperty(window, "__crawl", {
  async value(message) {
    const { command, argument, known } = JSON.parse(message);
    lessons.known = { ...known, ...lessons.fresh };
    if (command !== "hop") setCurtain(false);
    requestsWhenPaced = traffic.begun;
    const result = (await commands[command](argument)) ?? null;
    const fresh = lessons.fresh;
    lessons.fresh = {};
    return stringifyPlainly({ result, lessons: fresh, sent: takeSent() });
  },
});

/** Old libraries give arrays a `toJSON` that would turn them into strings. */
function stringifyPlainly(value) {
  if (!Array.prototype.toJSON) return native.stringify(value);
  return native.stringify(value, function (key) {
    return this[key];
  });
}

/** Numbers a frame for the snapshot, if it is large enough to hold content. */
window.__crawl.markFrame = (holder, number) => {
  const isWorthReading = isShown(holder) && holder.offsetWidth >= 200 && holder.offsetHeight >= 60 && !NOISE.test(holder.src);
  holder.crawlFrame = isWorthReading ? number : undefined;
  return isWorthReading;
};
window.__crawl.frameReady = () => settle();
