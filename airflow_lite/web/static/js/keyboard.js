// Slash searches, Escape closes, and the arrow keys move through the grid.

import { on } from "./events.js";

const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey) return;
  const menu = document.querySelector(".menu[open]");
  const isTyping = event.target.matches("input, textarea, select");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (event.key === "Escape" && !isTyping) {
    document.querySelector("[data-escape]")?.click();
  } else if (event.key === "/" && !isTyping) {
    event.preventDefault();
    [...document.querySelectorAll("[type=search]")].pop()?.focus();
  }
});

on("keydown", "[data-arrows] :is(td, th)", (event, cell) => {
  if (!(event.key in STEPS) || event.altKey) return;
  event.preventDefault();
  const [down, right] = STEPS[event.key];
  const rows = cell.closest("table").rows;
  let [row, column] = [cell.parentElement.rowIndex, cell.cellIndex];
  while ((cell = rows[(row += down)]?.cells[(column += right)])) {
    const link = cell.querySelector("a:not(.twist)");
    if (link) return link.focus();
  }
});
