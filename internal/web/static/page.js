// mcptray renders and escapes the page's parts. This joins the scripts that keep them current and make them handier.
import { follow } from "./connection.js";
import "./controls.js";
import { applyFilter, order } from "./filter.js";
import "./focus.js";
import { morph } from "./morph.js";
import { returnToPlace } from "./place.js";
import { cardsBeingRead, isOnScreen, steadily } from "./steady.js";
import { revealAwaitedCard } from "./views.js";

const cards = document.getElementById("cards");
const chosenByReader = new WeakSet();

cards.addEventListener("click", ({ target }) => {
  const summary = target.closest("summary");
  if (summary) chosenByReader.add(summary.parentElement);
});

// A new failure opens its card. A recovery closes it again, but never under the reader's eyes.
function followUrgency(card) {
  if (chosenByReader.has(card)) return;
  if ("urgent" in card.dataset) card.open = true;
  else if (!isOnScreen(card)) card.open = false;
}

// Gives the part's card, if that has become urgent or stopped being so.
function replacePart(id, { version, html }) {
  const part = document.getElementById(id);
  if (part.dataset.version === String(version)) return null;
  const card = part.querySelector(".card");
  const urgency = card?.dataset.urgent;
  morph(part, html);
  part.dataset.version = version;
  return card?.dataset.urgent === urgency ? null : card;
}

// A card that is being read keeps its place in the list, whatever becomes of its server, until the reader leaves it.
function reorder(ids, read) {
  const held = read.map((card) => card.parentElement).filter(({ id }) => ids.includes(id));
  const parts = ids.map((id) => document.getElementById(id) ?? cards.appendChild(Object.assign(document.createElement("div"), { id })));
  const next = parts.filter((part) => !held.includes(part));
  order.forEach((part, place) => held.includes(part) && next.splice(place, 0, part));
  order.splice(0, order.length, ...next);
}

function apply(update) {
  steadily(() => {
    const read = cardsBeingRead();
    const inSight = [...cards.querySelectorAll(".card[open]")].filter(isOnScreen);
    reorder(update.cards, read);
    const changed = Object.entries(update.changed).map(([id, part]) => replacePart(id, part));
    applyFilter({ spare: (card) => inSight.includes(card) });
    changed.filter((card) => card && !read.includes(card)).forEach(followUrgency);
  });
  revealAwaitedCard();
}

document.documentElement.dataset.scripted = "";
applyFilter();
returnToPlace();
follow(apply);
