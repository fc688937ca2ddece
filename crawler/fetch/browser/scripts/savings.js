// Work that the browser can be spared, since nobody is looking.

const curtain = { sheet: new CSSStyleSheet(), isDrawn: false, wantsFrame: false };
const UNPAINTED = "html { opacity: 0 !important }";

curtain.sheet.replaceSync(UNPAINTED);
document.adoptedStyleSheets.push(curtain.sheet);

/** Behind the curtain nothing is laid out unless a script asks for a size. That halves the cost of an in-app page. */
function setCurtain(isDrawn) {
  if (curtain.isDrawn === isDrawn) return;
  curtain.isDrawn = isDrawn;
  curtain.sheet.replaceSync(isDrawn ? `${UNPAINTED} body { content-visibility: hidden !important }` : UNPAINTED);
}

const FRAME_USERS = [
  [IntersectionObserver.prototype, "observe"],
  [ResizeObserver.prototype, "observe"],
  [window, "requestAnimationFrame"],
];
for (const [owner, name] of FRAME_USERS) {
  wrap(owner, name, (call) => {
    curtain.wantsFrame = true;
    return call();
  });
}

// A policy outlives its element. This one stops video and audio without intercepting requests, which would cost the cache.
new MutationObserver((_, observer) => {
  if (!document.head) return;
  observer.disconnect();
  const policy = Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: "media-src 'none'" });
  document.head.appendChild(policy).remove();
}).observe(document, { childList: true, subtree: true });

// Pictures are not loaded, but lazy loaders and lightboxes wait for one to load before they show its address.
const imageSource = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
const feignedLoads = new WeakMap();
Object.defineProperty(HTMLImageElement.prototype, "src", {
  ...imageSource,
  set(url) {
    imageSource.set.call(this, url);
    const loads = feignedLoads.get(this) ?? 0;
    if (this.isConnected || loads > 20 || !isWebUrl(this.src)) return;
    feignedLoads.set(this, loads + 1);
    setTimeout(() => this.dispatchEvent(new Event("load")));
  },
});
