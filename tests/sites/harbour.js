customElements.define("turbo-frame", class extends HTMLElement {
  connectedCallback() {
    whileInView(this, async () => {
      const text = await (await fetch(this.getAttribute("src"), { headers: { "Turbo-Frame": "lazy" } })).text();
      this.innerHTML = $("turbo-frame", new DOMParser().parseFromString(text, "text/html")).innerHTML;
      this.toggleAttribute("complete", true);
    });
  }
});

$("#consent").onclose = () => (document.cookie = "consent=1; path=/");
if (!cookie("consent")) $("#consent").showModal();
