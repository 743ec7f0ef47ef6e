// What stands around a viewer's code: its controls, its registers and its key.

function switchOf(view, name, options) {
  return html(
      'span', {class: 'switch', role: 'group'},
      options.filter(Boolean).map(
          ([value, title]) => html(
              'button', {
                'data-value': value,
                'aria-pressed': `${view[name] === value}`,
                click: () => view.set(name, value)
              },
              title)));
}

function registerLink(view, word) {
  const name = registerIn(word);
  return !view.registers.has(name) ?
      word :
      html('button', {class: 'link', click: () => view.seek(name)}, word);
}

function registerSearch(view) {
  const change = ({target}) => {
    const typed = target.value.trim();
    const name = [typed, `%${typed}`, `$${typed}`].find(
        name => view.registers.has(name));
    target.setCustomValidity(
        name || !typed ? '' : 'No range of this register is drawn.');
    if (target.reportValidity() && name) setTimeout(() => view.seek(name));
  };
  return [
    html('input', {
      list: 'registers',
      placeholder: 'Type a register, or click one',
      'aria-label': 'Add a register',
      change
    }),
    html(
        'datalist', {id: 'registers'},
        view.registers.names().map(value => html('option', {value})))
  ];
}

/** Makes its list when it is opened, since that may have thousands of lines. */
function destinyMenu(view) {
  const {destinies, became} = view.registers;
  const list = html('div', {});
  const toggle = () => refill(
      list,
      [...became.keys()].map(
          name => html(
              'div', {}, registerLink(view, name),
              view.registers.history(
                  name, other => registerLink(view, other)))));
  const counts = [...grouped(destinies, ({how}) => [how])].map(
      ([how, all]) => `${all.length} ${how}`);
  return destinies.length > 0 &&
      html('details', {class: 'menu', toggle},
           html('summary', {}, counts.join(', ')), list);
}

function toolbar(view) {
  const {drawing} = view, hasBefore = drawing.before.length > 0;
  const changes = countChanges(view.rows);
  return [
    switchOf(
        view, 'lines',
        [
          view.foci.length && ['fault', 'Finding'],
          changes && ['changes', counted(changes, 'change')],
          [
            'all',
            drawing.whole ? `All ${counted(drawing.after.length, 'line')}` :
                            'Excerpt'
          ]
        ]),
    hasBefore &&
        switchOf(
            view, 'side',
            [['both', 'Diff'], ['before', 'Before'], ['after', 'After']]),
    registerSearch(view), destinyMenu(view),
    hasBefore && !changes && drawing.whole &&
        html('span', {class: 'faint'}, 'No line differs.')
  ];
}

function registerChips(view) {
  const show = other => registerLink(view, other);
  return html(
      'div', {class: 'chips'},
      view.chosen.map(
          name => html(
              'span', {class: 'chip', 'data-chip': name},
              html('b', {}, show(name)),
              view.registers.history(name, show, view.chosen),
              html(
                  'button', {
                    'aria-label': `Hide ${name}`,
                    click: () => view.toggle(name)
                  },
                  '×'))));
}

/** Explains each colour of `rows`, of the ranges and of the graph. */
function legend(view, rows) {
  const has = test => rows.some(test);
  const keys = [
    ...Object.entries(RowKinds)
        .filter(([kind]) => has(row => row.kind === kind))
        .map(([kind, [sign, meaning]]) => [kind, meaning, sign]),
    has(row => row.role?.startsWith('fault')) &&
        [`fault ${view.finding.severity}`, 'finding'],
    has(row => row.role === 'witness') && ['witness', 'witness'],
    view.chosen.length && ['chosen', 'range shown', '%'],
    view.path.size && ['walked', 'its path'],
    ...rangeKeys(view.columns)
        .filter(
            ([kind]) =>
                !kind.endsWith('partly') || has(row => row.kind === 'fold'))
  ];
  return keys.filter(Boolean).map(
      ([kind, meaning, sign]) =>
          html('span', {}, html('i', {class: kind}, sign), meaning));
}
