// Finds the tabs, filter buttons and drop-down options that may each lead to another list.

const PAGE_SIZES = /^\D{0,8}(5|10|12|15|20|24|25|30|36|40|48|50|60|100|200|500)\D{0,12}$/;
const GROUP_NAME = /tab|filter|categor|year|chip|segment|pill|menu|nav|channel|topic/i;

function cssPathOf(element) {
  const { localName: tag, parentElement: parent } = element;
  for (const name of ["id", "name"]) {
    const value = element.getAttribute(name);
    const selector = `${tag}[${name}="${CSS.escape(value)}"]`;
    if (value && !/\d{3}|:/.test(value) && element.getRootNode().querySelectorAll(selector).length === 1) return selector;
  }
  if (!parent || tag === "body") return tag;
  return `${cssPathOf(parent)} > ${tag}:nth-child(${[...parent.children].indexOf(element) + 1})`;
}

/** Whether these labels are a pager, an order, a page size, a language or a theme. */
function isSetting(name, labels) {
  const most = (test) => labels.filter(test).length * 2 > labels.length;
  if (WORDS.notAChoice.test(name) || WORDS.pagerName.test(name)) return true;
  if (labels.every((label) => PAGE_SIZES.test(label)) || labels.some((label) => /^(第 ?|page )?1( ?页)?$/i.test(label))) return true;
  return most((label) => WORDS.notAChoice.test(label) || WORDS.settingValue.test(label));
}

function selectChoices(select) {
  const options = [...select.options].filter((it) => !it.disabled && tidy(it.text) && (it.value || it.index));
  const name = tidy(`${select.name} ${namesOf(select)} ${select.ariaLabel ?? ""} ${select.labels[0]?.firstChild?.textContent ?? ""}`);
  const isOffered = isShown(select.parentElement ?? select) && !select.closest("footer") && !asksForInput(select.form);
  if (!isOffered || options.length < 2 || isSetting(name, options.map((it) => tidy(it.text)))) return [];
  const target = cssPathOf(select);
  return options.map(({ text, value, selected }) => ({ group: target, label: tidy(text), selected, step: { action: "select", target, value } }));
}

function isOffering(holder, buttons) {
  const labels = buttons.map(textOf);
  const name = `${namesOf(holder)} ${holder.ariaLabel ?? ""} ${holder.getAttribute("role") ?? ""}`;
  if (buttons.length < 2 || isSetting(name, labels) || isInPager(holder) || isInSlider(holder) || holder.closest("footer, tr")) return false;
  const isMarked = buttons.some((it) => isCurrent(it) || it.control?.checked || it.role === "tab") || GROUP_NAME.test(`${name} ${namesOf(buttons[0])}`);
  const isRow = buttons.length > 2 && buttons.length < 20 && buttons.every((it) => it.localName === "button");
  return isMarked || isRow || holder.closest("nav") || labels.every((label) => /^(19|20)\d\d\D?$/.test(label));
}

function buttonChoices() {
  const isAction = (it) => [WORDS.next, WORDS.more, WORDS.expand, WORDS.download, WORDS.close].some((words) => isCalled(it, words));
  const isTab = (it) => it.matches("[role=tab]") || !(isAction(it) || changesState(it));
  const isFit = (it) => /[\p{L}\d]/u.test(textOf(it)) && textOf(it).length <= 40 && !isDisabled(it) && isTab(it);
  const radios = [...document.querySelectorAll("label")].filter((it) => it.control?.type === "radio" && isShown(it));
  const isDropped = (it) => nearest(it, (above) => snapshotNotes.dropped.has(above));
  const buttons = [...shownControls(), ...radios.filter((it) => !asksForInput(it.form) && !/poll|vote/i.test(namesOf(it.form ?? it)))];
  const holderOf = (it) => nearest(parentOf(it), (above) => above.childElementCount > 1, 3);
  const groups = [...Map.groupBy(buttons.filter((it) => isFit(it) && !isDropped(it)), holderOf)];
  const offered = groups.filter(([holder, members]) => holder && isOffering(holder, members));
  const kindOf = (holder) => `${holder.localName} ${namesOf(holder)} ${namesOf(holder.parentElement ?? holder)}`;
  const isOnEachCard = (holder) => offered.filter(([other]) => kindOf(other) === kindOf(holder)).length > 4;
  return offered.filter(([holder]) => !isOnEachCard(holder)).flatMap(([holder, members]) => members.map((it) => buttonChoice(holder, it)));
}

function buttonChoice(holder, button) {
  const label = textOf(button);
  const target = button.contains(findByText(label)) ? `text=${label}` : cssPathOf(button);
  const selected = isCurrent(button) || Boolean(button.control?.checked);
  return { group: cssPathOf(holder), label, selected, step: { action: "click", target, value: "" } };
}

function findChoices() {
  return [...buttonChoices(), ...[...elementsIn()].filter((it) => it.localName === "select").flatMap(selectChoices)];
}
