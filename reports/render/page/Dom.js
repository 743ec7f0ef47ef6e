// All of the page is made here, where a string can only become a text node.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    if (typeof value === 'function')
      node.addEventListener(name, value);
    else if (value || value === 0)
      node.setAttribute(name, value);
  for (const child of children.flat(Infinity))
    if (child || child === 0) node.append(child);
  return node;
}

/** An attribute whose value is a function listens to the event of its name. */
function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  return fill(node, attributes, children);
}

function refill(node, ...children) {
  node.replaceChildren();
  return fill(node, {}, children);
}

function classes(...names) {
  return names.filter(Boolean).join(' ');
}

function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

function distinct(items) {
  return [...new Set(items)];
}

/** A Map from each key that `keysOf` gives to the items that have it. */
function grouped(items, keysOf) {
  const groups = new Map();
  for (const item of items)
    for (const key of keysOf(item))
      groups.get(key)?.push(item) ?? groups.set(key, [item]);
  return groups;
}

/** The clipboard's own interface is missing on pages that plain HTTP serves. */
function copyButton(title, makeText) {
  const put = event => {
    event.clipboardData.setData('text/plain', makeText());
    event.preventDefault();
  };
  const click = ({target}) => {
    document.addEventListener('copy', put);
    target.textContent = document.execCommand('copy') ? 'Copied' : 'Not copied';
    document.removeEventListener('copy', put);
    setTimeout(() => target.textContent = title, 1200);
  };
  return html('button', {class: 'copy', click}, title);
}

function command(text, purpose) {
  return html(
      'div', {class: 'command'}, html('span', {class: 'faint'}, purpose),
      html('code', {title: text}, text), copyButton('Copy', () => text));
}
