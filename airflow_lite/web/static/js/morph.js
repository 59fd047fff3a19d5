// Makes an element like a newer copy of it by changing only what differs. So scroll position,
// focus, ticked boxes and selected text survive a refresh.

// The viewer or a script sets these. The server never knows of them.
const OWN_ATTRIBUTES = new Set(["open", "style", "data-found", "data-finding", "data-lit"]);

export function morph(current, fresh, options = {}) {
  if (current.isEqualNode(fresh)) return;
  if (current.nodeType !== Node.ELEMENT_NODE) {
    current.nodeValue = fresh.nodeValue;
    return;
  }
  if (options.keeps?.(current, fresh)) return;
  copyAttributes(current, fresh);
  morphChildren(current, fresh, options);
}

function copyAttributes(current, fresh) {
  for (const name of current.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !OWN_ATTRIBUTES.has(name)) current.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (current.getAttribute(name) !== value && !OWN_ATTRIBUTES.has(name)) {
      current.setAttribute(name, value);
    }
  }
}

// A form's `id` property can be one of its fields.
const keyOf = (node) => node.getAttribute?.("id");

function morphChildren(current, fresh, options) {
  const wanted = [...fresh.childNodes];
  const wantedKeys = new Set(wanted.map(keyOf));
  const keyed = new Map();
  for (const child of [...current.children].filter(keyOf)) {
    if (wantedKeys.has(keyOf(child))) keyed.set(keyOf(child), child);
    else child.remove();
  }
  let cursor = current.firstChild;
  for (const node of wanted) {
    const match = keyOf(node) ? keyed.get(keyOf(node)) : counterpart(cursor, node);
    if (!match || match.nodeName !== node.nodeName) {
      current.insertBefore(node, cursor);
      continue;
    }
    // What has no key and stands before the match has gone. Moving the match would reset it.
    while (cursor && cursor !== match && !keyOf(cursor)) cursor = removeAndAdvance(cursor);
    if (cursor === match) cursor = cursor.nextSibling;
    else current.insertBefore(match, cursor);
    morph(match, node, options);
  }
  while (cursor) cursor = removeAndAdvance(cursor);
}

function counterpart(cursor, node) {
  while (node.nodeType === Node.ELEMENT_NODE && cursor?.nodeType === Node.TEXT_NODE) {
    cursor = cursor.nextSibling;
  }
  return cursor && !keyOf(cursor) ? cursor : null;
}

function removeAndAdvance(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}
