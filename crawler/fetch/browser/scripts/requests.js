// Hooks fetch, XMLHttpRequest and added scripts, to log each request and to repeat one that fails unseen by the page.

const referrerOf = ({ referrer, referrerPolicy }) => ({ referrer, referrerPolicy });

// Chromium's cache lets one tab at a time ask for an address, even one whose answers it never keeps.
const neverCached = new Set();
const mayBeCached = (headers) => headers.etag || headers["last-modified"] || headers.expires || /max-age=[1-9]/.test(headers["cache-control"]);

/** Sends once. Resolves when the body is in, or has taken so long that the page may be reading it as a stream. */
async function fetchOnce(entry, request) {
  entry.status = 0;
  const cache = request.cache === "default" && neverCached.has(request.url) ? "no-store" : request.cache;
  const response = await native.fetch(request.clone(), { ...referrerOf(request), signal: entry.signal, cache });
  entry.answerHeaders = Object.fromEntries(response.headers);
  if (request.method === "GET" && response.type === "basic" && !mayBeCached(entry.answerHeaders)) neverCached.add(request.url);
  entry.excused = response.status === 0; // opaque
  const type = entry.answerHeaders["content-type"] ?? "";
  entry.reading = null;
  if (!STREAM.test(type) && !NEVER_DATA.test(type)) {
    entry.reading = response.clone().arrayBuffer().then((buffer) => keepBody(entry, buffer));
    await new native.Promise((resolve, reject) => {
      const timer = native.setTimeout(resolve, 2000);
      entry.reading.then(resolve, reject).finally(() => native.clearTimeout(timer));
    });
  }
  entry.status = response.status;
  return response;
}

async function fetchWithRetries(entry, request) {
  if (entry.sent instanceof Request) entry.sent = await entry.sent.arrayBuffer();
  for (;;) {
    try {
      const response = await fetchOnce(entry, request);
      if (entry.excused || !isFault(entry.status) || !(await mayRetry(entry))) return response;
    } catch (error) {
      if (entry.hungUp) return new native.Promise(() => {});
      entry.aborted = request.signal.aborted && !entry.attempts && request.signal.reason?.name !== "TimeoutError";
      if (request.signal.aborted || !(await mayRetry(entry))) throw error;
    }
  }
}

window.fetch = async function fetch(input, options) {
  const request = new Request(input, options);
  if (!isWebUrl(request.url)) return native.fetch(request);
  const sent = typeof options?.body === "string" ? options.body : request.body && request.clone();
  const entry = beginRequest("fetch", request.method, request.url, Object.fromEntries(request.headers), sent);
  entry.noise ||= request.keepalive || request.mode === "no-cors";
  const line = new AbortController();
  entry.signal = AbortSignal.any([request.signal, line.signal]);
  entry.hangUp = () => line.abort();
  try {
    return await fetchWithRetries(entry, request);
  } finally {
    native.Promise.resolve(entry.reading).catch(() => (entry.status = 0)).then(() => endRequest(entry));
  }
};

const NativeXhr = XMLHttpRequest;

window.XMLHttpRequest = class XMLHttpRequest extends NativeXhr {
  #opened = [];
  #headers = [];
  #entry = null;
  #wantsJson = false;
  #json;

  constructor() {
    super();
    // Added before any listener of the page's, so that a failure can be kept from it.
    for (const type of ["readystatechange", "progress", "load", "error", "abort", "timeout", "loadend"]) {
      super.addEventListener(type, (event) => event.isTrusted && this.#observe(event), true);
    }
  }

  // JSON is received as text, because parsing would round its long ids.
  get responseType() {
    return this.#wantsJson ? "json" : super.responseType;
  }

  set responseType(type) {
    this.#wantsJson = type === "json";
    super.responseType = this.#wantsJson ? "text" : type;
  }

  get response() {
    if (!this.#wantsJson) return super.response;
    try {
      return this.readyState === 4 ? (this.#json ??= JSON.parse(super.response)) : null;
    } catch {
      return null;
    }
  }

  open(...args) {
    this.#drop();
    [this.#opened, this.#headers, this.#json] = [args, [], undefined];
    super.open(...args);
  }

  setRequestHeader(name, value) {
    super.setRequestHeader(name, value);
    this.#headers.push([name, value]);
  }

  abort() {
    this.#drop();
    super.abort();
  }

  send(body = null) {
    const [method, url] = [String(this.#opened[0]).toUpperCase(), absolute(this.#opened[1])];
    const headers = Object.fromEntries(new Headers(this.#headers));
    if (isWebUrl(url)) this.#entry = beginRequest("xhr", method, url, headers, /^(GET|HEAD)$/.test(method) ? null : body);
    if (this.#entry) this.#entry.hangUp = () => super.abort();
    try {
      super.send(body);
    } catch (error) {
      if (this.#entry) endRequest(this.#entry);
      throw error;
    }
  }

  #drop() {
    const entry = this.#entry;
    this.#entry = null;
    if (!entry) return;
    entry.aborted = !entry.attempts;
    endRequest(entry);
  }

  #observe(event) {
    const entry = this.#entry;
    if (entry?.hungUp) return event.stopImmediatePropagation();
    if (!entry || this.readyState < 2) return;
    entry.status = this.status;
    const lines = this.getAllResponseHeaders().split("\r\n").filter(Boolean);
    entry.answerHeaders = Object.fromEntries(lines.map((line) => line.split(/: (.*)/, 2)));
    const isAsync = this.#opened.length < 3 || this.#opened[2];
    if (isFault(this.status) && isAsync) {
      event.stopImmediatePropagation();
      if (/^(load|error|timeout)$/.test(event.type)) entry.outcome = event.type;
      if (event.type === "loadend") this.#retry(entry);
    } else if (this.readyState === 4) {
      this.#entry = null;
      this.#keep(entry).finally(() => endRequest(entry));
    }
  }

  async #keep(entry) {
    const body = super.response;
    if (body instanceof Blob) return keepBody(entry, await body.arrayBuffer());
    if (body instanceof ArrayBuffer) return keepBody(entry, body);
    const text = body instanceof Document ? new XMLSerializer().serializeToString(body) : (body ?? "");
    Object.assign(entry, text.length > MAX_BODY_BYTES ? { tooLarge: true } : { text, size: text.length, decoded: true });
  }

  async #retry(entry) {
    const again = await mayRetry(entry);
    if (this.#entry !== entry) return;
    if (again) {
      super.open(...this.#opened);
      for (const header of this.#headers) super.setRequestHeader(...header);
      return super.send(entry.sent);
    }
    this.#entry = null;
    endRequest(entry);
    for (const type of ["readystatechange", entry.outcome, "loadend"]) this.dispatchEvent(new ProgressEvent(type));
  }
};

// An event stream holds a connection too, and by then has sent what it sends at once.
window.EventSource = class EventSource extends window.EventSource {
  constructor(...args) {
    super(...args);
    activity.streams.add(this);
  }
};

// Scripts that the page adds may be JSONP. Their bodies cannot be read from here; the crawler has them.
const addedScripts = new Set();
const scriptEntries = new WeakMap();

wrap(Document.prototype, "createElement", (call) => {
  const element = call();
  if (element.localName === "script") {
    addedScripts.add(element);
    queueMicrotask(logAddedScripts);
    element.addEventListener("load", scriptEnded, true);
    element.addEventListener("error", scriptEnded, true);
  }
  return element;
});

function logAddedScripts() {
  for (const script of addedScripts) {
    const willLoad = isWebUrl(script.src) && !script.noModule && /^$|script|module/.test(script.type);
    if (script.isConnected && willLoad) scriptEntries.set(script, beginRequest("script", "GET", script.src));
  }
  addedScripts.clear();
}

async function scriptEnded(event) {
  const script = event.currentTarget;
  const entry = scriptEntries.get(script);
  if (!entry || !event.isTrusted) return;
  let outcome = event.type;
  if (outcome === "error") event.stopImmediatePropagation();
  while (outcome === "error" && (await mayRetry(entry))) outcome = await loadCopy(script);
  entry.status = outcome === "load" ? 200 : 0;
  if (event.type === "error") script.dispatchEvent(new Event(outcome));
  endRequest(entry);
}

function loadCopy(script) {
  const copy = document.createElementNS(script.namespaceURI, "script");
  for (const { name, value } of script.attributes) if (!name.startsWith("on")) copy.setAttribute(name, value);
  return new native.Promise((resolve) => {
    copy.onload = copy.onerror = ({ type }) => resolve(type);
    document.documentElement.append(copy);
  }).finally(() => copy.remove());
}
