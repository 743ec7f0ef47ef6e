// The two sides of a drawing as one list of rows. reports/Drawing.h has the
// data.
//
// A row has a position `before`, `after` or both, and a `kind`. One that is
// changed but not new has the `partner` row of the other side. `passed` holds
// the last position of each side at or above it. A line that changed only its
// flags is one `flagged` row, which has its `oldText` too. A `gap` stands for
// lines that the report lacks.

/** The kinds of change, with their signs and meanings. */
const RowKinds = {
  removed: ['−', 'before the pass'],
  added: ['+', 'after it'],
  flagged: ['~', 'flags changed'],
  left: ['<', 'moved away'],
  arrived: ['>', 'moved here']
};

function diffRows(drawing) {
  const {before, after} = drawing;
  const kept = new Map(drawing.kept), moved = new Map(drawing.moved);
  const stayed = new Set(kept.values()), arrived = new Set(moved.values());
  const rows = [], passed = {before: -1, after: -1};
  const add = row => {
    if (['before', 'after'].some(side => row[side] > passed[side] + 1) &&
        row.kind !== 'gap' && rows.at(-1)?.kind !== 'gap' && !drawing.whole) {
      rows.push({kind: 'gap', passed: {...passed}});
      for (const side of ['before', 'after']) passed[side] = upcoming(side) - 1;
    }
    passed.before = row.before ?? passed.before;
    passed.after = row.after ?? passed.after;
    rows.push({...row, passed: {...passed}});
  };

  const next = {before: 0, after: 0};
  const upcoming = side => drawing[side][next[side]]?.[0] ?? passed[side] + 1;
  while (next.before < before.length || next.after < after.length) {
    const [old, oldText] = before[next.before] ?? [];
    const [now, text] = after[next.after] ?? [];
    if (oldText !== undefined && (!kept.has(old) || text === undefined)) {
      add({
        kind: moved.has(old) ? 'left' : 'removed',
        before: old,
        text: oldText
      });
      ++next.before;
    } else if (!stayed.has(now) || oldText === undefined) {
      const kind = !before.length ? 'same' :
          arrived.has(now)        ? 'arrived' :
                                    'added';
      add({kind, after: now, text});
      ++next.after;
    } else {
      if (oldText === text) {
        add({kind: 'same', before: old, after: now, text});
      } else if (withoutFlags(oldText) === withoutFlags(text)) {
        add({kind: 'flagged', before: old, after: now, text, oldText});
      } else {
        add({kind: 'removed', before: old, text: oldText});
        add({kind: 'added', after: now, text});
      }
      ++next.before, ++next.after;
    }
  }
  if (!drawing.whole) rows.push({kind: 'gap', passed});

  const at = {
    before: new Map(rows.map(row => [row.before, row])),
    after: new Map(rows.map(row => [row.after, row]))
  };
  for (const [old, now] of [...kept, ...moved]) {
    const from = at.before.get(old), to = at.after.get(now);
    if (from && to && from !== to) [from.partner, to.partner] = [to, from];
  }
  let label;
  for (const row of rows) {
    if (row.text?.startsWith('bb.')) label = row;
    row.label = label;
  }
  return rows;
}

function isChange(row) {
  return row.kind in RowKinds;
}

/** A rewritten or moved line counts once. */
function countChanges(rows) {
  return rows.filter(row => isChange(row) && ('after' in row || !row.partner))
      .length;
}

function blockOf(row) {
  return row.label && `%${row.label.text.split(':')[0]}`;
}

/**
 * Replaces each run of rows that nobody wants by a `fold`. `reachOf` gives how
 * many neighbours a wanted row keeps on each side, and -1 for any other.
 */
function foldRows(rows, reachOf) {
  const open = new Set();
  rows.forEach((row, index) => {
    const reach = row.kind === 'gap' ? 0 : reachOf(row);
    if (reach >= 0)
      for (const near of rows.slice(
               Math.max(index - reach, 0), index + reach + 1))
        open.add(near);
  });
  const shown = [];
  let hidden = [];
  const close = next => {
    if (hidden.length > 2)
      shown.push({kind: 'fold', hidden, next});
    else
      shown.push(...hidden);
    hidden = [];
  };
  for (const row of rows)
    if (open.has(row))
      close(row), shown.push(row);
    else
      hidden.push(row);
  close();
  return shown;
}
