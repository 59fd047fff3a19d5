// The theme, the time zone, menus, ticking all rows, and where the grid is scrolled to.

import { on } from "./events.js";

const root = document.documentElement;
const YEAR_SECONDS = 365 * 86400;

on("click", "[data-switch-theme]", () => {
  root.dataset.bsTheme = root.dataset.bsTheme === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.bsTheme);
});

// The server writes every time, so it is told the zone.
on("click", "[data-set-zone]", (_, button) => {
  const zone = button.dataset.setZone || Intl.DateTimeFormat().resolvedOptions().timeZone;
  document.cookie = `zone=${encodeURIComponent(zone)}; path=${root.dataset.root}; max-age=${YEAR_SECONDS}; samesite=lax`;
  location.reload();
});

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(event.target) || event.target.closest("a")) menu.open = false;
  }
});

on("change", "[data-tick-all]", (_, all) => {
  for (const box of all.form.querySelectorAll("[name=id]")) box.checked = all.checked;
});

document.addEventListener("page:changed", ({ detail }) => {
  if (!detail.isVisit) return;
  const cell = document.querySelector(".grid tr.chosen .chosen .cell");
  cell?.scrollIntoView({ block: "nearest", inline: "nearest" });
});

// The latest runs are at the right.
document.querySelector(".scroller:has(.grid)")?.scrollTo({ left: 1e6 });
