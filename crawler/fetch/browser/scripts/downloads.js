// Presses the buttons that look like downloads. departures.js catches what they try to open or save.

const COUNTDOWN_MS = 6500;
const FILE_NAME = /\S\.(pdf|docx?|xlsx?|pptx?|csv|zip|rar|7z|odt|ods|rtf|epub|txt|wps|ofd|hwp)\b/i;
const DOWNLOAD_ICON = /download|(file|icon|fa)[-_]pdf|pdf[-_.](icon|png|svg|gif)|paperclip|attach/i;

function looksLikeDownload(control) {
  const text = textOf(control);
  if (changesState(control) || isDisabled(control) || text.length > 200 || isCalled(control, WORDS.appStore)) return false;
  if (FILE_NAME.test(text) || control.matches("a[download]")) return true;
  if (text.length <= 100 && isCalled(control, WORDS.download)) return true;
  if (text.length <= 40 && isCalled(control, WORDS.document) && !control.matches("[role=tab]")) return true;
  return DOWNLOAD_ICON.test(iconNamesOf(control)) || /^[⬇⤓⇩📥📎]/u.test(text);
}

/** The innermost, so that a row which holds a download button is not pressed too. */
function downloadControls() {
  const inContent = (it) => !isFurniture(it) || (it.closest("aside") && isCalled(it, WORDS.download));
  const found = shownControls(contentRoot()).filter((it) => looksLikeDownload(it) && inContent(it));
  const outer = new Set(found.map((it) => nearest(parentOf(it), (above) => found.includes(above), 6)));
  return found.filter((it) => !outer.has(it));
}

const pressing = { controls: [], labels: [] };

function countDownloads() {
  pressing.controls = downloadControls();
  pressing.labels = pressing.controls.map(labelOf);
  return pressing.labels;
}

/** Presses, and gives a "your download will start shortly" its time. False if the app went to another page. */
async function pressForFile(control) {
  const [timers, intervals] = [new Set(activity.timers.keys()), activity.intervals.size];
  if (!(await pressInPlace(control))) return false;
  const isCounting = () =>
    activity.intervals.size > intervals || [...activity.timers].some(([id, { delay }]) => !timers.has(id) && delay <= COUNTDOWN_MS);
  for (const start = clock(); !hasDeparture() && isCounting() && clock() - start < COUNTDOWN_MS; ) await sleep(50);
  if (!hasDeparture()) await settle();
  return true;
}

/** Links and buttons that a press brought up, in a dialog or a menu. */
function secondSteps(before) {
  const fresh = pressables().filter((it) => !before.has(it) && !changesState(it));
  const downloads = fresh.filter((it) => looksLikeDownload(it) || FILE_NAME.test(it.href ?? ""));
  const confirms = fresh.filter((it) => isCalled(it, WORDS.confirm) && WORDS.download.test(overlayOf(it)?.textContent ?? ""));
  const asksForInput = (it) => overlayOf(it)?.querySelector("[type=email], [type=password], [type=tel]");
  return (downloads.length ? downloads : confirms.slice(0, 1)).filter((it) => !asksForInput(it)).slice(0, 20);
}

const pressables = () => [...shownControls(), ...[...document.links].filter(isShown)];

async function pressDownload(index) {
  if (!pressing.controls[index].isConnected) {
    const redrawn = downloadControls();
    const isSame = (it) => it && labelOf(it) === pressing.labels[index];
    pressing.controls[index] = isSame(redrawn[index]) ? redrawn[index] : redrawn.find(isSame);
  }
  const control = pressing.controls[index];
  if (!control) return false;
  const before = new Set(pressables());
  if (!(await pressForFile(control)) || hasDeparture()) return true;
  const count = secondSteps(before).length;
  for (let n = 0; n < count; n++) {
    if (n && !secondSteps(before)[n]) await pressInPlace(control); // the menu closed behind the last choice
    const step = secondSteps(before)[n];
    if (step) await pressForFile(step);
  }
  await closeOverlay(pressables().filter((it) => !before.has(it)));
  return true;
}
