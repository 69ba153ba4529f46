// Keeps the filters and the reader's place with each entry of the browser's history, for Reload, Back and Forward.
// @ts-check
import { applyFilter } from "./filter.js";
import { followAddress } from "./views.js";

/**
 * @typedef {object} Place
 * @property {Record<string, string>} filters by the names of their fields
 * @property {Record<string, boolean>} open by the keys of the boxes that open
 * @property {number[][]} scrolled left and top: of the page, and then of each table
 */

const SAVE_DELAY_MS = 200; // browsers limit how often the history may be written
const FILTERS = ["query", "state", "client"];

let saveTimer = 0;
let shownAnchor = "";

/** @param {string} name */
function field(name) {
  const form = /** @type {HTMLFormElement} */ (document.getElementById("filter"));
  return /** @type {{ value: string }} */ (form.elements.namedItem(name));
}

/** @param {HTMLDetailsElement} box */
const keyOf = (box) => `${box.closest("[id]")?.id} ${box.closest("li")?.dataset.key ?? ""} ${box.classList[0] ?? ""}`;
const boxes = () => [...document.querySelectorAll("details")];
const scrollers = () => [document.documentElement, ...document.querySelectorAll(".scrolls")];

function save() {
  clearTimeout(saveTimer);
  if (location.hash !== shownAnchor) return; // the history has moved on, and the page has yet to follow
  /** @type {Place} */
  const place = {
    filters: Object.fromEntries(FILTERS.map((name) => [name, field(name).value])),
    // A closed box is left out unless the reader has closed it, so that a new failure still opens its card.
    open: Object.fromEntries(boxes().filter((box) => box.open || "urgent" in box.dataset).map((box) => [keyOf(box), box.open])),
    scrolled: scrollers().map((box) => [box.scrollLeft, box.scrollTop]),
  };
  history.replaceState(place, "");
}

function saveSoon() {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(save, SAVE_DELAY_MS);
}

/** Shows what the address names: as the reader left it, if they have been there. */
export function returnToPlace() {
  /** @type {Place | null} */
  const place = history.state;
  shownAnchor = location.hash;
  followAddress();
  if (!place) return save();
  for (const name of FILTERS) field(name).value = place.filters[name];
  field("client").value ||= ""; // a client that has gone would leave the list blank
  applyFilter();
  for (const box of boxes()) box.open = place.open[keyOf(box)] ?? "urgent" in box.dataset;
  const shown = scrollers();
  place.scrolled.forEach(([left, top], i) => shown[i]?.scrollTo(left, top));
}

history.scrollRestoration = "manual";
addEventListener("hashchange", returnToPlace);
addEventListener("beforeunload", save);
for (const type of ["input", "reset", "toggle", "scroll"]) document.addEventListener(type, saveSoon, true);
document.addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && save());
