onClick(".notice", (card) => location.assign(`/notice/${card.dataset.ref.slice(1)}`));
