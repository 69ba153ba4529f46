// Keeps the keyboard's focus clear of what sticks to the edges: the toolbar, a table's headings and the banner.
// @ts-check
const MARGIN_PX = 8;

/**
 * The room that an element takes at an edge, which is none unless it stays there.
 * @param {Element | null} element
 * @param {"width" | "height"} side
 */
function roomOf(element, side) {
  const stays = element && ["sticky", "fixed"].includes(getComputedStyle(element).position);
  return `${(stays ? element.getBoundingClientRect()[side] : 0) + MARGIN_PX}px`;
}

function revealFocus() {
  const focused = document.activeElement;
  if (!focused || focused.matches("body, #toolbar *")) return;
  const page = document.documentElement.style;
  page.scrollPaddingTop = roomOf(document.getElementById("toolbar"), "height");
  page.scrollPaddingBottom = roomOf(document.getElementById("messages"), "height");
  const table = focused.closest(".scrolls");
  if (table instanceof HTMLElement) {
    const corner = table.querySelector("thead th");
    table.style.scrollPaddingTop = roomOf(corner, "height");
    table.style.scrollPaddingLeft = roomOf(corner, "width");
  }
  focused.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// The browser moves the focus after this event, and leaves what is only partly hidden where it is.
document.addEventListener("keydown", ({ key }) => key === "Tab" && setTimeout(revealFocus));
