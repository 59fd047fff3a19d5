/** Listen on the document, so that elements which a refresh brings need no setting up. */
export function on(type, selector, handle, options) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element && !event.defaultPrevented) handle(event, element);
  }, options);
}

export function isPlainClick(event) {
  return !(event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
}

/** Works for the links of an SVG too, whose `href` is no string. */
export function addressOf(link) {
  return new URL(link.getAttribute("href"), location.href);
}
