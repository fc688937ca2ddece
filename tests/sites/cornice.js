for (const image of document.querySelectorAll(".lazyload")) whileInView(image, () => void (image.src = image.dataset.lazySrc));
onClick("[data-lightboximage]", (figure) => overlay(`<img src="${figure.dataset.lightboximage}" style="max-width:80vw">`));

const [tail, slides, comments] = [$("#tail"), $(".slides"), $("#comments")];
if (tail?.dataset.next)
  whileInView(tail, async () => {
    const page = new DOMParser().parseFromString(await (await fetch(tail.dataset.next)).text(), "text/html");
    append($("#grid"), $("#grid", page).innerHTML);
    return (tail.dataset.next = $("#tail", page).dataset.next);
  });

if (slides)
  getJson(`/wp-json/cornice/v1/slides/${slides.dataset.post}`).then((items) => {
    let n = 0;
    const draw = () => (slides.innerHTML = `<figure data-lightboximage="${items[n].source_url}"><img src="${items[n].preview}"></figure>
      <button class="swiper-button-next" aria-label="Next slide">${n + 1}/${items.length} ›</button>`);
    onClick(".swiper-button-next", () => ((n = (n + 1) % items.length), draw()));
    draw();
  });

if (comments)
  getJson(`/wp-json/wp/v2/comments?post=${comments.dataset.post}`).then((items) =>
    append(comments, `<h2>Comments</h2>${each(items, (c) => `<div class="comment"><b>${c.author_name}</b>${c.content.rendered}</div>`)}`));
