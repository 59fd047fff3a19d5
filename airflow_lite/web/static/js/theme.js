// Runs before the first paint, so a dark page never flashes white.
document.documentElement.dataset.bsTheme =
  localStorage.getItem("theme") ??
  (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
