// Listings of MIR, and live ranges beside them. reports/Drawing.h has the data.

const LineHeight = 20, SlotsPerLine = 5, BarWidth = 7, BarStep = 10;
const Claimants = {
  llvm: 'LLVM\'s intervals',
  flags: 'LLVM\'s flags and live-in lists',
  engine: 'engine',
  oracle: 'oracle'
};

/** The lines, with a row of no position wherever some were left out. */
function rowsOf(lines) {
  return lines.flatMap(([position, text], index) => {
    const follows = position === (index ? lines[index - 1][0] + 1 : 0);
    return [...(follows ? [] : [{text: '  ⋮'}]), {position, text}];
  });
}

/** What a finding points at on one side, by position. */
function marksOf(finding, isBefore) {
  const marks = new Map();
  for (const note of finding?.notes ?? [])
    if (note.at && Boolean(note.before) === isBefore)
      marks.set(note.at.position, {...note.at, role: 'witness'});
  if (finding?.at && !isBefore)
    marks.set(finding.at.position, {...finding.at, role: 'fault'});
  marks.delete(undefined);
  return marks;
}

function markedText(text, mark) {
  const start = mark ? text.indexOf(mark.text) : -1;
  if (start < 0) return text;
  const begin = start + mark.mark_begin, end = start + mark.mark_end;
  return [
    text.slice(0, begin), html('mark', {}, text.slice(begin, end)),
    text.slice(end)
  ];
}

/** Shades the lines that `other`, if given, does not have. */
function listing(lines, marks, other) {
  const shared = other?.length && new Set(other.map(([, text]) => text));
  return html('div', {class: 'listing'}, rowsOf(lines).map(row => {
    const mark = marks.get(row.position);
    const isChanged = shared && 'position' in row && !shared.has(row.text);
    const role = mark?.role ?? (isChanged ? 'changed' : '');
    return html('div', {class: `line ${role}`}, markedText(row.text, mark));
  }));
}

/** The parts of the sorted `spans` that the sorted `taken` do not cover. */
function without(spans, taken) {
  return spans.flatMap(([begin, end]) => {
    const left = [];
    for (const [from, to] of taken)
      if (from < end && to > begin) {
        if (from > begin) left.push([begin, from]);
        begin = to;
      }
    return begin < end ? [...left, [begin, end]] : left;
  });
}

/** Maps a slot to its height. One that is not drawn lies in the gap's row. */
function slotScale(rows) {
  const drawn = rows.map((row, index) => ({...row, index}))
                    .filter(row => 'position' in row);
  const byPosition = new Map(drawn.map(row => [row.position, row.index]));
  return slot => {
    const position = Math.floor(slot / SlotsPerLine);
    if (byPosition.has(position))
      return (byPosition.get(position) + slot % SlotsPerLine / SlotsPerLine) *
          LineHeight;
    const next = drawn.find(row => row.position > position);
    return (next ? next.index - 0.5 : rows.length) * LineHeight;
  };
}

/** One bar for each claimant, marked where it differs from the oracle's. */
function trackBars(track, left, scale) {
  const bars = [];
  const add = (x, spans, kind, title) => {
    for (const [begin, end] of spans) {
      const y = scale(begin), height = scale(end) - y;
      // The hairline between two bars shows where the value changes.
      if (height > 0)
        bars.push(
            svg('rect', {
              x,
              y,
              width: BarWidth,
              height: Math.max(height - 1, 2),
              class: kind
            },
                svg('title', {}, `${track.name}: ${title}`)));
    }
  };
  let x = left, isDisputed = false;
  for (const [who, title] of Object.entries(Claimants)) {
    const claim = track.live[who], truth = track.live.oracle ?? [];
    if (!claim) continue;
    const missing = without(truth, claim), extra = without(claim, truth);
    add(x, claim, who, title);
    add(x, extra, 'extra', `${title}: not live here`);
    add(x, missing, 'missing', `${title}: live here, but not said to be`);
    isDisputed ||= missing.length + extra.length > 0;
    x += BarStep;
  }
  return {bars, right: x, isDisputed};
}

function legend(tracks) {
  const key = (kind, title) => html(
      'span', {},
      svg('svg', {width: 13, height: 12},
          svg('rect', {x: 1, y: 1, width: BarWidth, height: 11, class: kind})),
      title);
  return html(
      'div', {class: 'legend faint'},
      Object.entries(Claimants)
          .filter(([who]) => tracks.some(track => who in track.live))
          .map(([who, title]) => key(who, title)),
      key('missing', 'too short'), key('extra', 'too long'));
}

function ranges(drawing, marks) {
  const rows = rowsOf(drawing.after), scale = slotScale(rows);
  const longest = Math.max(...drawing.tracks.map(track => track.name.length));
  const top = 16 + 7.6 * Math.min(longest, 28),
        height = rows.length * LineHeight;
  const parts = [];
  let width = 0;
  for (const track of drawing.tracks) {
    const {bars, right, isDisputed} = trackBars(track, width + 6, scale);
    parts.push(
        svg('text', {
          transform: `translate(${(width + right + 12) / 2} -6) rotate(-90)`,
          class: isDisputed ? 'disputed' : ''
        },
            track.name),
        bars,
        svg('line',
            {x1: right + 3, x2: right + 3, y2: height, class: 'guide'}));
    width = right + 3;
  }
  const bands =
      rows.map((row, index) => marks.has(row.position) && svg('rect', {
                                 y: index * LineHeight,
                                 width,
                                 height: LineHeight,
                                 class: marks.get(row.position).role
                               }));
  return [
    legend(drawing.tracks),
    html(
        'div', {class: 'ranges scroll'},
        svg('svg', {width, height: top + height},
            svg('g', {transform: `translate(0 ${top})`}, bands, parts)),
        listing(drawing.after, marks))
  ];
}
