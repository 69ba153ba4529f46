// Keeps the reader's place through a change of the page: what is on screen, the focus, the selection and inner scrolling.
const scrolledBoxes = new Set();
let lastTouched = null;

document.addEventListener("scroll", ({ target }) => target instanceof Element && scrolledBoxes.add(target), true);
for (const type of ["pointermove", "click", "focusin"]) {
  document.addEventListener(type, ({ target }) => (lastTouched = target));
}

const topOf = (element) => element.getBoundingClientRect().top;

function heightOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0);
}

export const isOnScreen = (element) => heightOnScreen(element) > 0;

// What is being read lies in an open card. The likeliest comes first, each followed by its card, in case it goes.
function beingRead() {
  const selection = getSelection();
  const signs = [lastTouched, selection.isCollapsed ? null : selection.anchorNode?.parentElement, document.activeElement];
  // With no such sign, someone at the very top is taken to be watching the list, where a new failure must show.
  const open = scrollY > 0 ? [...document.querySelectorAll(".card[open]")] : [];
  open.sort((a, b) => heightOnScreen(b) - heightOnScreen(a));
  const inOpenCards = [...signs, ...open].filter((element) => element?.closest?.(".card[open]"));
  return inOpenCards.flatMap((element) => [element, element.closest(".card")]).filter(isOnScreen);
}

export const cardsBeingRead = () => beingRead().map((element) => element.closest(".card"));

// Gives a function that tells how far each of some elements has moved since, if it is still shown.
function trackShifts(elements) {
  const tops = elements.map((element) => [element, topOf(element)]);
  return () => tops.filter(([element]) => element.getClientRects().length > 0).map(([element, top]) => topOf(element) - top);
}

function rememberViewport() {
  const rows = scrollY > 0 ? [...document.querySelectorAll(".current :is(.card, [data-servers])")].filter(isOnScreen) : [];
  const shiftsOfRead = trackShifts(beingRead());
  const shiftsOfRows = trackShifts(rows);
  return () => {
    // The median follows the rows that stay together, not one that has left for the top of the list.
    const shifts = shiftsOfRows().sort((a, b) => a - b);
    const shift = shiftsOfRead()[0] ?? shifts[Math.floor(shifts.length / 2)] ?? 0;
    if (Math.abs(shift) >= 1) scrollBy(0, shift);
  };
}

// A browser forgets the next three when an element is moved.

function rememberFocus() {
  const focused = document.activeElement;
  return () => focused !== document.activeElement && focused?.focus({ preventScroll: true });
}

// How far some words have moved within a text: to the nearest place that has them, if any does.
function shiftOf(words, start, text) {
  const shifts = [text.indexOf(words, start), text.lastIndexOf(words, start)].filter((at) => at >= 0).map((at) => at - start);
  return shifts.sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? 0;
}

function rememberSelection() {
  const selection = getSelection();
  const ends = () => [selection.anchorNode, selection.anchorOffset, selection.focusNode, selection.focusOffset];
  const before = ends();
  const [anchorNode, anchorOffset, focusNode, focusOffset] = before;
  const [start, end] = [Math.min(anchorOffset, focusOffset), Math.max(anchorOffset, focusOffset)];
  const words = anchorNode === focusNode ? anchorNode?.data?.slice(start, end) : undefined;
  const { isCollapsed } = selection;
  return () => {
    if (isCollapsed || !anchorNode.isConnected || !focusNode.isConnected || ends().every((now, i) => now === before[i])) return;
    const shift = words ? shiftOf(words, start, anchorNode.data) : 0;
    const within = (node, offset) => Math.min(offset + shift, node.length ?? node.childNodes.length);
    selection.setBaseAndExtent(anchorNode, within(anchorNode, anchorOffset), focusNode, within(focusNode, focusOffset));
  };
}

function rememberInnerScrolling() {
  for (const box of scrolledBoxes) {
    if (!box.isConnected) scrolledBoxes.delete(box);
  }
  const places = [...scrolledBoxes].map((box) => [box, box.scrollLeft, box.scrollTop]);
  return () => {
    for (const [box, left, top] of places) {
      if (box.scrollLeft !== left || box.scrollTop !== top) box.scrollTo(left, top);
    }
  };
}

export function steadily(change) {
  const restorers = [rememberFocus(), rememberSelection(), rememberInnerScrolling(), rememberViewport()];
  change();
  for (const restore of restorers) restore();
}
