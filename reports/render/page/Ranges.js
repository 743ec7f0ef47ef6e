// Live ranges, drawn row by row beside the instructions. Nothing is compared
// here: each mark is one that a finding's rule has made.

const SlotsPerLine = 5, BarWidth = 4, BarStep = 6, LeastColumn = 20;
/** How far down its row each slot of a line begins. */
const SlotDepths = [0, 25, 50, 80, 90, 100];
const Claimants = {
  before: 'live before the pass',
  oracle: 'live, by the oracle',
  llvm: 'LiveIntervals',
  variables: 'LiveVariables',
  flags: 'flags and live-in lists',
  engine: 'engine'
};

/** `marks` holds, by track, the spans of each severity. */
function columnsOf(tracks, marks) {
  let left = 0;
  return tracks.map(track => {
    const bars = Object.keys(Claimants).filter(who => who in track.live);
    const isDisputed = !track.isBefore && marks.has(track.name);
    const width = Math.max(bars.length * BarStep + 8, LeastColumn) +
        (isDisputed ? 10 : 0);
    left += width;
    return {
      track,
      bars,
      width,
      left: left - width,
      marks: isDisputed ? marks.get(track.name) : {}
    };
  });
}

function widthOf(columns) {
  return columns.reduce((sum, column) => sum + column.width, 0);
}

/** The heights [top, bottom) within `row` at which `spans` are live. */
function stretchesIn(row, side, spans) {
  const covers = slot =>
      spans.some(([begin, end]) => begin <= slot && slot < end);
  // A row that is no line of this side shows what holds between two lines.
  if (!(side in row))
    return covers((row.passed[side] + 1) * SlotsPerLine - 1) ? [[0, 100]] : [];
  const first = row[side] * SlotsPerLine, last = first + SlotsPerLine;
  return spans
      .filter(([begin, end]) => begin < last && end > first && begin < end)
      .map(
          ([begin, end]) =>
              [SlotDepths[Math.max(begin - first, 0)],
               // A hairline shows where one value ends and the next begins.
               end < last ? SlotDepths[end - first] - 5 : 100]);
}

/** Whether `spans` are live in `all`, `some` or none of what a fold hides. */
function shareOfFold({hidden}, side, spans) {
  const first = (hidden[0][side] ?? hidden[0].passed[side] + 1) * SlotsPerLine;
  const last = (hidden.at(-1).passed[side] + 1) * SlotsPerLine;
  const met = spans.filter(
      ([begin, end]) => begin < last && end > Math.min(first, last - 1));
  const length = met.reduce(
      (sum, [begin, end]) => sum + Math.min(end, last) - Math.max(begin, first),
      0);
  return met.length ? (length >= last - first ? 'all' : 'some') : null;
}

function gutter(columns, row) {
  const paths = new Map();
  const add = (kind, side, spans, x, width) => {
    const share = row.kind === 'fold' && shareOfFold(row, side, spans);
    const stretches = row.kind !== 'fold' ? stretchesIn(row, side, spans) :
        share                             ? [[0, 100]] :
                                            [];
    const key = classes(kind, share === 'some' && 'partly');
    if (share === 'some' && kind in Claimants) [x, width] = [x + 1, 1];
    for (const [top, bottom] of stretches)
      paths.set(
          key,
          `${paths.get(key) ?? ''}M${x} ${top}h${width}V${bottom}h${- width}z`);
  };
  for (const {marks, left, width} of columns)
    for (const [severity, spans] of Object.entries(marks))
      add(`disputed ${severity}`, 'after', spans, left + 1, width - 2);
  for (const {track, bars, left, width} of columns)
    bars.forEach(
        (who, index) => add(
            who, track.isBefore ? 'before' : 'after', track.live[who],
            left + (width - bars.length * BarStep) / 2 + index * BarStep + 1,
            BarWidth));
  const width = widthOf(columns);
  return html(
      'div', {class: 'gutter', style: `width: ${width}px`},
      svg('svg', {viewBox: `0 0 ${width} 100`, preserveAspectRatio: 'none'},
          svg('path', {
            class: 'guide',
            d: columns.map(c => `M${c.left + c.width} 0v100`).join('')
          }),
          [...paths].map(([kind, d]) => svg('path', {class: kind, d}))));
}

function columnNames(columns) {
  return columns.map(
      ({track, width, marks}) => html(
          'span', {
            class: classes(
                'track', track.isBefore && 'faint',
                marks.error ? 'error' : marks.warning && 'warning'),
            style: `width: ${width}px; line-height: ${width}px`,
            title: track.name + (track.isBefore ? ', before the pass' : '')
          },
          track.isBefore && '−', track.name));
}

/** As [class, meaning], for what `columns` use. */
function rangeKeys(columns) {
  const Disputes = {
    error: 'claim shown false',
    warning: 'claim shown imprecise'
  };
  return [
    ...Object.entries(Claimants)
        .filter(([who]) => columns.some(({bars}) => bars.includes(who)))
        .map(([who, meaning]) => [`bar ${who}`, meaning]),
    ...(columns.length ? [['bar oracle partly', 'live in part of a fold']] :
                         []),
    ...Object.entries(Disputes)
        .filter(([severity]) => columns.some(({marks}) => severity in marks))
        .map(([severity, meaning]) => [`disputed ${severity}`, meaning])
  ];
}
