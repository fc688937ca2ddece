const api = (path) => getJson(`/pf/api/${path}`, { headers: { "X-Trace": Math.random().toString(36).slice(2) } });
const ELEMENTS = {
  text: ({ content }) => `<p>${content}</p>`,
  image: ({ resized, alt_text }) => `<picture><source media="(min-width: 1800px)" srcset="${resized[1200]} 1200w">
    <img src="${resized[600]}" alt="${alt_text}" loading="lazy"></picture>`,
  document: ({ url }) => `<a href="${url}">Read the filing</a>`,
};

async function section(from) {
  $("#more")?.remove();
  const { content_elements, next } = await api(`section?from=${from}`);
  append($("main"), each(content_elements, (item) => `<div class="promo"><a href="${item.website_url}">${item.headlines.basic}</a></div>`));
  if (!next) return;
  append($("main"), '<button id="more">More stories</button>');
  $("#more").onclick = () => section(next);
}

async function story(slug) {
  const { headlines, credits, display_date, content_elements } = await api(`story/${slug}`);
  document.title = `${headlines.basic} – The Evening Courier`;
  $("main").innerHTML = `<article><h1>${headlines.basic}</h1>
    <address>By ${credits.by.map(({ name }) => `<span rel="author">${name}</span>`).join(" & ")}</address>
    <time datetime="${display_date}">${longDate(display_date)}</time>
    ${each(content_elements, (element) => ELEMENTS[element.type](element))}</article>`;
}

function start() {
  const slug = location.pathname.match(/([^/]+)\.html$/)?.[1];
  slug ? story(slug) : section(0);
}

onClick("#veil button", (button) => {
  document.cookie = `privacy_choice=${button.value}; path=/`;
  $("#veil").remove();
  start();
});
if (cookie("privacy_choice")) start();
else append(document.body, `<div id="veil"><div role="dialog" aria-modal="true"><h2>We value your privacy</h2>
  <p>We and our partners use cookies to measure audiences and to personalise advertising. Choose before you continue.</p>
  <button value="essential">Reject all</button> <button value="all">Accept all</button></div></div>`);
