// Sent ahead of the client script of each site in tests/sites.
const $ = (selector, root = document) => root.querySelector(selector);
const each = (items, render) => (items ?? []).map(render).join("");
const append = (element, markup) => element.insertAdjacentHTML("beforeend", markup);
const cookie = (name) => document.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1];
const getJson = async (url, options) => (await fetch(url, options)).json();
const longDate = (time) => new Date(time).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
const beijingTime = (time) => new Date(time).toLocaleString("sv", { timeZone: "Asia/Shanghai" }).slice(0, 16);

function onClick(selector, handle, root = document) {
  root.addEventListener("click", (event) => {
    const target = event.target.closest(selector);
    if (target) handle(target, event);
  });
}

function xhr(method, url, body, headers = {}) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.onload = () => resolve(JSON.parse(request.responseText));
    request.onerror = reject;
    request.send(body);
  });
}

// Call `load` whenever `marker` is in view, for as long as it says that there is more.
function whileInView(marker, load) {
  const observer = new IntersectionObserver(async ([entry]) => {
    if (!entry.isIntersecting) return;
    observer.disconnect();
    if (await load()) observer.observe(marker);
  });
  observer.observe(marker);
}

function overlay(markup) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.innerHTML = `<form method="dialog"><button aria-label="Close">×</button></form>${markup}`;
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
}

