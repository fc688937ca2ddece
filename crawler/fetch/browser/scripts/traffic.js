// The log of a page's requests for data. Keeping it in the page costs one protocol message a visit.

const MAX_BODY_BYTES = 64 * 2 ** 20;
const NEVER_DATA = /^(image|audio|video|font)\/|wasm|text\/css/;
const POLL_NAME = /poll|comet|subscri|notif|\bupdates\b|listen|\bwait|\bpush\b|presence|unread/i;
const STREAM = /event-stream|x-mixed-replace/;

const traffic = { log: [], open: new Set(), lastByEndpoint: new Map(), begun: 0, pressing: false };

/** Names an endpoint without the parts that differ from page to page. */
function endpointOf(method, url, body) {
  const { host, pathname, search } = new URL(url);
  const own = location.href.split(/[/?#&=]/).at(-1);
  const path = pathname.split("/").map((part) => ((part && part === own) || /(?<!^v)\d|-.*-|%/.test(part) ? "*" : part));
  const operation = /operationName\W+(\w+)|\bquery (\w+)/.exec(typeof body === "string" ? body : search);
  return `${method} ${host}${path.join("/")} ${operation?.[1] ?? operation?.[2] ?? ""}`;
}

/** Whether a request only asks again what the one before it asked, with nothing new shown in between. */
function isPoll(entry, previous) {
  if (!previous || traffic.pressing) return false;
  const isSame = previous.url === entry.url && previous.sent === entry.sent;
  entry.repeats = isSame && previous.status < 400 ? previous.repeats + 1 : 0;
  if ((activity.inInterval && isSame) || activity.running?.repeats || entry.repeats > 2) return true;
  const wasHeld = entry.follows && previous.endedAt - previous.startedAt > 1000 && previous.novelty === activity.novelty;
  if (!wasHeld || !(isSame || POLL_NAME.test(entry.endpoint))) return false;
  if (previous.status < 400 && entry.method === "GET") learn(entry.endpoint, "polls");
  return entry.method === "GET";
}

function beginRequest(kind, method, url, headers = {}, sent = null) {
  const endpoint = endpointOf(method, url, sent);
  const previous = traffic.lastByEndpoint.get(endpoint);
  const entry = { kind, method, url, headers, sent, endpoint, status: 0, repeats: 0, startedAt: clock() };
  entry.follows = Boolean(previous?.endedAt) && clock() - previous.endedAt < 100;
  // A long poll often answers at once the first time, so those that follow are judged apart from it.
  entry.waitKey = entry.follows && (previous.novelty === activity.novelty || POLL_NAME.test(endpoint)) ? `${endpoint} again` : endpoint;
  Object.assign(entry, { onClick: traffic.pressing, caused: departures.holding, noise: NOISE.test(url) });
  entry.polled = isPoll(entry, previous);
  traffic.lastByEndpoint.set(endpoint, entry);
  traffic.log.push(entry);
  traffic.open.add(entry);
  if (entry.noise || entry.polled) return entry;
  traffic.begun++;
  noteActivity();
  return entry;
}

const broughtData = (entry) => entry.status === 200 && entry.size > 40 && !entry.noise && !entry.polled;

function endRequest(entry) {
  if (!traffic.open.delete(entry)) return;
  entry.endedAt = clock();
  entry.novelty = activity.novelty;
  traffic.onEnd?.();
  if (entry.noise || entry.polled) return;
  if (broughtData(entry) && entry.endedAt - entry.startedAt < 10000 && entry.waitKey === entry.endpoint) learn(entry.endpoint, "feeds");
  noteActivity();
}

/** Whether the request carries an id from the page's address or from an earlier answer, as requests for its data do. */
function isAboutPage(entry) {
  const { pathname, searchParams } = new URL(entry.url);
  const ids = [...pathname.split("/"), ...searchParams.values()].filter((part) => /\d\d|-.*-/.test(part) && part.length > 2);
  const sources = [location.pathname + location.search + location.hash, ...traffic.log.map((other) => other.text ?? "")];
  return ids.some((id) => sources.some((source) => source.includes(id)));
}

/** A browser has six connections to a host for all its tabs, and long polls would use them up. The page is not told. */
function hangUp(entry) {
  entry.hungUp = entry.aborted = true;
  entry.hangUp?.();
  traffic.open.delete(entry);
  entry.endedAt = clock();
}

const isFault = (status) => status === 0 || status === 408 || status === 429 || (status >= 500 && status !== 501);

/** Tells the crawler of a failed request, and waits for its word on whether to send it again. */
async function mayRetry(entry) {
  if (entry.noise || entry.polled) return false;
  const { url, endpoint, status, caused } = entry;
  entry.attempts = (entry.attempts ?? 0) + 1;
  entry.retrying = true;
  const retryAfter = entry.answerHeaders?.["retry-after"] ?? null;
  const again = await window.__crawlFault({ url, endpoint, status, caused, retryAfter, attempts: entry.attempts });
  Object.assign(entry, { retrying: false, startedAt: clock() });
  return again;
}

/** Keeps a body as text where that loses nothing. Of a file only the size is kept, to match it with a blob. */
function keepBody(entry, buffer) {
  const bytes = new Uint8Array(buffer);
  entry.size = bytes.length;
  if (bytes.length > MAX_BODY_BYTES) return void (entry.tooLarge = true);
  if (String.fromCharCode(...bytes.subarray(0, 4)) === "%PDF") return;
  try {
    entry.text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    if (!bytes.subarray(0, 512).includes(0)) entry.base64 = toBase64(bytes);
  }
}

function toBase64(bytes) {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

/** A request body as the bytes and content type that go on the wire. */
async function encodeBody(body) {
  const carrier = new Response(body);
  return { type: carrier.headers.get("content-type"), base64: toBase64(new Uint8Array(await carrier.arrayBuffer())) };
}

async function describeRequest({ url, method, headers, sent }) {
  if (sent === null) return { url, method, headers };
  const { type, base64 } = await encodeBody(sent);
  return { url, method, headers: type ? { "content-type": type, ...headers } : headers, body: base64 };
}

/** Hands over the requests that have ended. Those still open stay for the next call. */
async function takeTraffic() {
  const ended = traffic.log.filter((entry) => entry.endedAt && !entry.aborted && !entry.noise);
  const failures = ended.filter((entry) => isFault(entry.status) && !entry.polled && !entry.excused);
  for (const entry of failures) Object.assign(entry, { failed: true, isAboutPage: isAboutPage(entry) });
  traffic.log = traffic.log.filter((entry) => !entry.endedAt);
  const taken = [];
  for (const entry of ended) {
    const { kind, endpoint, status, answerHeaders: headers, text, base64, decoded, onClick, tooLarge } = entry;
    const { failed = false, isAboutPage, wasAllThatHappened = false } = entry;
    const request = await describeRequest(entry);
    taken.push({ kind, request, endpoint, status, headers, text, base64, decoded, onClick, tooLarge, failed, isAboutPage, wasAllThatHappened });
    entry.text = entry.base64 = undefined;
  }
  return taken;
}

/** In seconds; the nearest that the log has to the site's latency. */
function quickestAnswer() {
  const times = traffic.log.filter((entry) => entry.endedAt).map((entry) => entry.endedAt - entry.startedAt);
  return times.length ? Math.min(...times) / 1000 : 0.05;
}

// Chromium's own timings tell what really went out, whatever asked for it.
const timings = [];
const timingWatch = new PerformanceObserver((list) => timings.push(...list.getEntries()));
timingWatch.observe({ type: "resource" });

/** The requests that the cache did not answer since the last call. Another origin's sizes read as zero. */
function takeSent() {
  return [...timings.splice(0), ...timingWatch.takeRecords()].flatMap((timing) => {
    const isData = /^(fetch|xmlhttprequest|beacon)$/.test(timing.initiatorType);
    const wentOut = timing.transferSize > 0 || (isData && !timing.decodedBodySize);
    return wentOut && isWebUrl(timing.name) ? [{ url: timing.name, isData }] : [];
  });
}
