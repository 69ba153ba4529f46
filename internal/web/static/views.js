// Turns the page's sections into tabs. The address's anchor names a tab or a card, as it does with no script.
import { clearFilter } from "./filter.js";

const views = [...document.querySelectorAll(".view")];
let awaitedCard = "";

function showView(current) {
  for (const view of views) view.classList.toggle("current", view === current);
  for (const link of document.querySelectorAll("nav a")) link.setAttribute("aria-current", link.hash === "#" + current.id);
}

// The card may come with a later update, if mcptray has only just started.
export function revealAwaitedCard() {
  const part = awaitedCard && document.getElementById(awaitedCard);
  if (!part?.matches?.("#cards > :has(.card)")) return;
  awaitedCard = "";
  if (part.hidden) clearFilter();
  part.classList.add("pointed");
  part.querySelector(".card").open = true;
  part.scrollIntoView();
  part.querySelector("summary").focus({ preventScroll: true });
}

export function followAddress() {
  const anchor = location.hash.slice(1);
  const view = views.find(({ id }) => id === anchor);
  document.querySelector(".pointed")?.classList.remove("pointed");
  showView(view ?? views[0]);
  awaitedCard = view ? "" : anchor;
  if (view) scrollTo(0, 0);
  revealAwaitedCard();
}
