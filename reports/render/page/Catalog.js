// A list with filters, beside the item that is chosen from it.

const PageSize = 100;

/**
 * `key` is the member of the address that holds the chosen item's `id`.
 * `filters` give an item's value by member; those in `menus` get a menu.
 */
function catalog({key, items, filters, menus, hint, words, row, detail}) {
  const byId = new Map(items.map(item => [item.id, item]));
  const list = html('div', {class: 'list'});
  const count = html('span', {class: 'count faint'});
  const pane = html('article', {});
  const more = html(
      'button', {class: 'more', click: () => showUpTo(shown + PageSize)},
      'Show more');
  let matches = [], shown = 0, listed;

  const link = item => address.with({...NoViewOptions, [key]: item.id});
  const showUpTo = end => {
    const added = matches.slice(shown, end);
    shown += added.length;
    fill(list, {}, [
      added.map(
          item => html('a', {href: link(item), 'data-id': item.id}, row(item))),
      more
    ]);
    more.hidden = shown === matches.length;
  };
  const filter = () => {
    const tests = Object.entries(filters)
                      .map(([name, of]) => [address.get(name), of])
                      .filter(([wanted]) => wanted);
    const terms = (address.get('text') ?? '').toLowerCase().split(' ');
    const hasTerms = item => terms.every(
        term => !term ||
            (item.words ??= words(item).join('\n').toLowerCase())
                .includes(term));
    matches = items.filter(
        item => tests.every(([wanted, of]) => of(item) === wanted) &&
            hasTerms(item));
    count.textContent = `${matches.length} of ${items.length}`;
    list.replaceChildren();
    list.scrollTop = shown = 0;
    showUpTo(PageSize);
  };
  const choose = () => {
    const id = address.get(key), item = id ? byId.get(id) : matches[0];
    if (matches.indexOf(item) >= shown) showUpTo(matches.indexOf(item) + 1);
    for (const node of list.querySelectorAll('a'))
      if (node.classList.toggle('chosen', node.dataset.id === item?.id))
        node.scrollIntoView({block: 'nearest'});
    pane.replaceChildren();
    if (item)
      detail(item, pane);
    else
      pane.append(html(
          'p', {class: 'empty'},
          id ? `This report has no ${key} ${id}.` : 'Nothing matches.'));
  };

  const controls = {
    text: html('input', {type: 'search', placeholder: hint, 'aria-label': hint})
  };
  for (const name of menus)
    controls[name] = html(
        'select', {'aria-label': name}, new Option(name, ''),
        distinct(items.map(filters[name]))
            .filter(Boolean)
            .sort()
            .map(value => new Option(value, value)));
  const update = () => {
    for (const [name, control] of Object.entries(controls))
      control.value = address.get(name) ?? '';
    const wanted =
        ['text', 'view', ...Object.keys(filters)].map(address.get).join('\n');
    if (listed !== wanted) filter();
    listed = wanted;
    choose();
  };
  for (const [name, control] of Object.entries(controls))
    control.addEventListener('input', () => {
      address.amend(
          {...NoViewOptions, [key]: null, [name]: control.value || null});
      update();
    });

  const node = html(
      'div', {class: 'catalog'},
      html(
          'nav', {}, html('div', {class: 'filters'}, controls.text, count),
          html('div', {class: 'filters'}, menus.map(name => controls[name])),
          list),
      pane);
  return {node, update};
}

/** A path is cut at its start, since its end tells files apart. */
function fileLine(file, target) {
  return html(
      'div', {class: 'place faint'},
      html('span', {class: 'file', title: file}, html('bdi', {}, file)),
      html('span', {}, target));
}

/** A C++ function as its source names it. */
function shortName({short_names: names}, name) {
  return Object.hasOwn(names, name) ? names[name] : name;
}

/** Cut at its start too, since scopes recur. */
function functionName(report, name) {
  return html(
      'code', {class: 'name', title: name},
      html('bdi', {}, shortName(report, name)));
}

function badge(kind, title) {
  return html('span', {class: `badge ${kind}`}, title);
}

function facts(pairs) {
  return html(
      'p', {class: 'facts'},
      pairs.filter(([, value]) => value)
          .map(
              ([name, value]) => html(
                  'span', {}, html('span', {class: 'faint'}, name), ' ',
                  html('code', {}, value))));
}
