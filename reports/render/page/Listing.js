// One row of the diff as an element.

/** The bytes of `row` that its finding points at. */
function markedRange({text, excerpt}) {
  const start = excerpt?.mark_end ? text.indexOf(excerpt.text) : -1;
  return start < 0 ? [0, 0] :
                     [start + excerpt.mark_begin, start + excerpt.mark_end];
}

function wordElements({text, flags, other}, row, {registers, chosen, side}) {
  const name = registerIn(text), isRegister = registers.has(name);
  const kind = classes(
      !other && 'differs', isRegister && 'register',
      chosen.includes(name) && 'chosen');
  const others = other ? other.flags : flags;
  const lost = row.kind === 'flagged' && side === 'both' ?
      others.filter(flag => !flags.includes(flag)) :
      [];
  const isOld = !('after' in row) || side === 'before';
  return [
    lost.map(flag => [html('del', {}, flag), ' ']),
    flags.map(
        flag =>
            [others.includes(flag) ? flag :
                                     html(isOld ? 'del' : 'ins', {}, flag),
             ' ']),
    !kind ? text :
            html(
                'span', {
                  class: kind,
                  'data-register': isRegister && name,
                  'data-assigned': !isOld && registers.pendingAssignment(name)
                },
                text)
  ];
}

function codeOf(row, view) {
  const sides = [row.text, row.oldText ?? row.partner?.text];
  const [text, otherText] =
      row.oldText && view.side === 'before' ? sides.reverse() : sides;
  const [begin, end] = markedRange({...row, text});
  const parts = [], marked = [];
  let done = text.search(/\S|$/);
  for (const word of comparedWords(text, otherText)) {
    const isMarked = word.end > begin && word.begin < end;
    (isMarked && marked.length ? marked : parts)
        .push(text.slice(done, word.begin));
    if (isMarked && !marked.length) parts.push(marked);
    (isMarked ? marked : parts).push(wordElements(word, row, view));
    done = word.end;
  }
  return parts.map(part => part === marked ? html('mark', {}, marked) : part);
}

function remarksOn(row, {registers, path, reveal}) {
  const remark = (kind, text) => html('span', {class: `remark ${kind}`}, text);
  if (['left', 'arrived'].includes(row.kind) && row.partner)
    return html(
        'button', {class: 'remark link', click: () => reveal(row.partner)},
        row.kind === 'left' ? `moved to line ${row.partner.after + 1}` :
                              `moved from line ${row.partner.before + 1}`,
        blockOf(row) !== blockOf(row.partner) &&
            `, in ${blockOf(row.partner)}`);
  const oldName = registers.oldNames.get(blockOf(row));
  return row.label === row && [
    oldName && remark('', `was ${oldName}`),
    'after' in row && path.has(blockOf(row)) && remark('walked', 'on the path')
  ];
}

function foldText({hidden, next}) {
  const changes = countChanges(hidden);
  return [
    counted(
        hidden.filter(row => 'after' in row || !row.partner).length, 'line'),
    changes > 0 && html('b', {}, `, ${changes} changed`),
    next?.label && next.label !== next &&
        html('span', {class: 'remark'}, `below: ${blockOf(next)}`)
  ];
}

function rowElement(row, view) {
  const frame = (kind, sign, ...body) => html(
      'div', {class: `line ${kind}`}, gutter(view.columns, row),
      ['before', 'after'].map(
          side =>
              html('span', {class: 'number'}, side in row && row[side] + 1)),
      html('span', {class: 'sign'}, sign), html('div', {class: 'text'}, body));
  if (row.kind === 'gap')
    return frame('gap', '⋮', 'other lines are not in this report');
  if (row.kind === 'callout')
    return frame(
        `callout ${row.role}`, '', html('span', {}, '↑ ', row.message));
  if (row.kind === 'fold')
    return frame(
        'fold', '↕',
        html('button', {click: () => view.unfold(row)}, foldText(row)));
  return frame(
      classes(row.kind, row.role, row.label === row && 'label'),
      RowKinds[row.kind]?.[0], codeOf(row, view), remarksOn(row, view));
}
