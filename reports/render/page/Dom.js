// All of the page is made here, where a string can only become a text node.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    node.setAttribute(name, value);
  for (const child of children.flat(Infinity))
    if (child || child === 0) node.append(child);
  return node;
}

function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  return fill(node, attributes, children);
}

/** Makes its body when first opened, so that thousands of these are cheap. */
function folded(title, makeBody, isOpen) {
  const node = html('details', {}, html('summary', {}, title));
  const show = () => {
    if (node.children.length === 1) node.append(html('div', {}, makeBody()));
  };
  node.addEventListener('toggle', show);
  if (isOpen) {
    show();
    node.open = true;
  }
  return node;
}
