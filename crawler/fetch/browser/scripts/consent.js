// Gets consent dialogs out of the way, declining where the dialog allows it.

const CONSENT_CANDIDATES = ["dialog", "[role*=dialog]", "[aria-modal]", "body > *", "body > * > *", "body > * > * > *"]
  .concat(["cookie", "consent", "gdpr", "cmp"].flatMap((word) => [`[id*=${word} i]`, `[class*=${word} i]`]))
  .join(",");

function isConsentDialog(element) {
  const floats = element.matches("dialog, [role*=dialog]") || /fixed|sticky/.test(getComputedStyle(element).position);
  if (!floats || !isShown(element) || element.querySelector("main, article, nav")) return false;
  const text = (element.shadowRoot ?? element).textContent;
  return text.length < 6000 && WORDS.consent.test(`${namesOf(element)} ${text}`);
}

async function dismissConsent() {
  for (const dialog of [...document.querySelectorAll(CONSENT_CANDIDATES)].filter(isConsentDialog)) {
    if (snapshotNotes.dropped.has(dialog) || !dialog.isConnected) continue;
    const buttons = shownControls(dialog.shadowRoot ?? dialog).filter((it) => textOf(it).length < 60 && !changesState(it));
    const [decline, accept] = [WORDS.decline, WORDS.accept].map((words) => buttons.find((it) => isCalled(it, words)));
    if (!decline && !accept && !WORDS.consent.test(namesOf(dialog))) continue;
    snapshotNotes.dropped.add(dialog);
    // Agreeing is kept for pages that show nothing until they have an answer.
    const answer = decline ?? accept;
    if (!answer || (!decline && hasContentBesides(dialog))) continue;
    press(answer);
    await settle();
  }
}

function hasContentBesides(dialog) {
  const wasHidden = dialog.hidden;
  dialog.hidden = true;
  const found = hasContent();
  dialog.hidden = wasHidden;
  return found;
}
