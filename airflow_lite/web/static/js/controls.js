// The theme, the time zone, menus and ticking all rows.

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
