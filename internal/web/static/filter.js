// The search and the filters. They choose cards, and every other view shows the rows of the chosen cards.
import { arrange } from "./morph.js";

const TOOLS_NAMED = 8;

const form = document.getElementById("filter");
const cards = document.getElementById("cards");
const indexes = new WeakMap();

// The list's parts as they stand while nothing is searched for.
export const order = [...cards.children];

const textOf = (elements) => [...elements].map((element) => element.textContent).join("\n").toLowerCase();

// Reading thousands of tools from the page at each key press would be slow.
function indexOf(part) {
  if (indexes.get(part)?.version !== part.dataset.version) {
    const tools = [...part.querySelectorAll(".tools dl > div")].map((line) => ({
      line, name: line.dataset.key, text: textOf(line.querySelectorAll("code, dd:not(.number)")),
    }));
    const entries = [...part.querySelectorAll("[data-client]")].map((entry) => ({ ...entry.dataset }));
    indexes.set(part, { version: part.dataset.version, text: textOf(part.querySelectorAll("[data-search]")), tools, entries });
  }
  return indexes.get(part);
}

function show(element, shown) {
  if (element.hidden === shown) element.hidden = !shown;
}

// Reports whether a card matches. If it does so only by some of its tools, it lists just those.
function search(card, index, words) {
  const missing = words.filter((word) => !index.text.includes(word));
  const found = index.tools.filter(({ text }) => missing.every((word) => text.includes(word)));
  const lines = new Set(found.map(({ line }) => line));
  for (const { line } of index.tools) show(line, lines.has(line) || found.length === 0);

  const byTools = missing.length > 0 && found.length > 0;
  const names = found.slice(0, TOOLS_NAMED).map(({ name }) => name).join(", ") + (found.length > TOOLS_NAMED ? ", …" : "");
  const caption = card.querySelector(".found");
  const text = byTools ? `${cards.dataset.found} ${names}` : "";
  if (caption.textContent !== text) {
    caption.textContent = text;
    if (byTools) card.querySelector(".tools").open = true;
  }
  return missing.length === 0 || byTools;
}

// The values of the state filter that choose a card. For one client, that client's own verdict counts.
function choicesOf(card, index, client) {
  const states = client ? index.entries.filter((entry) => entry.client === client).map(({ state }) => state) : [card.dataset.state];
  if (states.length === 0) return [];
  const groups = states.map((state) => (["dead", "warn", "ok"].includes(state) ? state : "unchecked"));
  return ["all", ...groups, ...["changed", "leftover"].filter((flag) => flag in card.dataset)];
}

function showCounts(choicesOfCards) {
  for (const radio of form.elements.state) {
    const count = choicesOfCards.filter((choices) => choices.includes(radio.value)).length;
    radio.parentElement.querySelector("b").textContent = count;
    radio.parentElement.classList.toggle("none", count === 0);
  }
}

// What a search names comes first: a server, then a part of a server's name, then a tool.
function rankOf(part, wanted) {
  const name = part.querySelector(".card")?.dataset.name.toLowerCase();
  if (!wanted || name === undefined) return 0;
  if (name.includes(wanted)) return name === wanted ? 3 : 2;
  return indexOf(part).tools.some((tool) => tool.name.toLowerCase() === wanted) ? 1 : 0;
}

// A card that is spared stays, even if it no longer matches.
export function applyFilter({ spare = () => false } = {}) {
  const { query, state, client } = form.elements;
  const words = query.value.toLowerCase().split(/\s+/).filter(Boolean);
  const ranks = new Map(order.map((part) => [part, rankOf(part, words.join(" "))]));
  arrange(cards, order.toSorted((a, b) => ranks.get(b) - ranks.get(a)));
  const all = [...cards.querySelectorAll(".card")];
  const spared = new Set(all.filter(spare));
  const shown = new Set();
  showCounts(all.map((card) => {
    const part = card.parentElement;
    const choices = search(card, indexOf(part), words) ? choicesOf(card, indexOf(part), client.value) : [];
    show(part, choices.includes(state.value) || spared.has(card));
    if (!part.hidden) shown.add(part.id);
    return choices;
  }));

  for (const row of document.querySelectorAll("[data-servers], [data-clients]")) {
    const { servers, clients } = row.dataset;
    const isClients = !client.value || (clients?.split(" ").includes(client.value) ?? true);
    show(row, isClients && (servers?.split(" ").some((id) => shown.has(id)) ?? true));
  }
  const heading = document.getElementById("unchecked");
  if (heading) show(heading, cards.querySelector("#unchecked ~ :not([hidden])") !== null);
  const isFiltered = words.length > 0 || state.value !== "all" || client.value !== "";
  document.documentElement.toggleAttribute("data-filtered", isFiltered);
  show(document.getElementById("no-match"), isFiltered && shown.size === 0);
}

export function clearFilter() {
  form.reset();
  applyFilter();
}

form.addEventListener("input", () => applyFilter());
form.addEventListener("submit", (event) => event.preventDefault());
document.querySelector("#no-match button").addEventListener("click", clearFilter);
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && event.target !== form.elements.query) {
    event.preventDefault();
    form.elements.query.focus();
  }
});
