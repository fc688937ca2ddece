// The log of a page's requests for data. Keeping it in the page costs one protocol message a visit.

const MAX_BODY_BYTES = 64 * 2 ** 20;
const NEVER_DATA = /^(image|audio|video|font)\/|wasm|text\/css/;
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

/** Whether a request only repeats the one before it, as polls do. */
function isRepeat(entry, previous) {
  if (!previous?.endedAt || previous.novelty !== activity.novelty) return false;
  const wasHeld = previous.endedAt - previous.startedAt > 1000 && clock() - previous.endedAt < 100;
  const isTimed = activity.running?.repeats;
  entry.repeats = previous.url === entry.url && previous.sent === entry.sent ? previous.repeats + 1 : 0;
  return !traffic.pressing && (isTimed || entry.repeats > 1 || (wasHeld && entry.repeats > 0));
}

function beginRequest(kind, method, url, headers = {}, sent = null) {
  const endpoint = endpointOf(method, url, sent);
  const entry = { kind, method, url, headers, sent, endpoint, status: 0, repeats: 0, startedAt: clock() };
  entry.onClick = traffic.pressing;
  entry.noise = NOISE.test(url);
  entry.polled = isRepeat(entry, traffic.lastByEndpoint.get(endpoint));
  entry.polled ||= activity.inInterval && traffic.lastByEndpoint.get(endpoint)?.url === url;
  traffic.lastByEndpoint.set(endpoint, entry);
  traffic.log.push(entry);
  traffic.open.add(entry);
  if (entry.noise || entry.polled) return entry;
  traffic.begun++;
  noteActivity();
  return entry;
}

function endRequest(entry) {
  if (!traffic.open.delete(entry)) return;
  entry.endedAt = clock();
  entry.novelty = activity.novelty;
  traffic.onEnd?.();
  if (entry.noise || entry.polled) return;
  const isPrompt = entry.endedAt - entry.startedAt < 10000 && lessons.known[entry.endpoint] !== "lingers";
  if (entry.status === 200 && entry.size > 40 && isPrompt) learn(entry.endpoint, "feeds");
  noteActivity();
}

const isFault = (status) => status === 0 || status === 408 || status === 429 || (status >= 500 && status !== 501);

/** Tells the crawler of a failed request, and waits for its word on whether to send it again. */
async function mayRetry(entry) {
  if (entry.noise || entry.polled) return false;
  const { url, endpoint, status } = entry;
  entry.attempts = (entry.attempts ?? 0) + 1;
  entry.retrying = true;
  const retryAfter = entry.answerHeaders?.["retry-after"] ?? null;
  const again = await window.__crawlFault({ url, endpoint, status, retryAfter, attempts: entry.attempts });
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
  traffic.log = traffic.log.filter((entry) => !entry.endedAt);
  const taken = [];
  for (const entry of ended) {
    const { kind, endpoint, status, answerHeaders, text, base64, decoded, onClick, polled, tooLarge } = entry;
    const failed = isFault(status) && !polled && !entry.opaque;
    const request = await describeRequest(entry);
    taken.push({ kind, request, endpoint, status, headers: answerHeaders, text, base64, decoded, onClick, failed, tooLarge });
    entry.text = entry.base64 = undefined;
  }
  return taken;
}

/** In seconds; the nearest that the log has to the site's latency. */
function quickestAnswer() {
  const times = traffic.log.filter((entry) => entry.endedAt).map((entry) => entry.endedAt - entry.startedAt);
  return times.length ? Math.min(...times) / 1000 : 0.05;
}
