// Opens a log at its error or its end, and follows the end until the reader scrolls away.

const NEAR_END_PIXELS = 30;
let known;
let wasAtEnd = false;

const isAtEnd = (log) => log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END_PIXELS;
const firstLine = (log) => log.querySelector("div")?.id;

/** Whether a refresh would take lines away from under a reader who has scrolled up. */
export function isBeingRead(current, fresh) {
  return current.hasAttribute("data-log") && !wasAtEnd && firstLine(current) !== firstLine(fresh);
}

document.addEventListener("page:changing", () => {
  wasAtEnd = Boolean(known?.isConnected) && isAtEnd(known);
});

document.addEventListener("page:changed", () => {
  const log = document.querySelector("[data-log]");
  const isNew = log !== known;
  known = log;
  if (log?.dataset.log === "end" && (isNew || wasAtEnd)) log.scrollTop = log.scrollHeight;
  const line = isNew && log?.querySelector(".focus");
  if (line) log.scrollTop = line.offsetTop - log.offsetTop - log.clientHeight * 0.6;
});
