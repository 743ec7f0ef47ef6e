// The control-flow graph: blocks in layout order down the middle, forward jumps
// on the right and backward ones on the left.

const BlockWidth = 60, BlockHeight = 20, BlockStep = 36, ArcStep = 6;

/** Gives each arc the innermost lane that no shorter one along it has. */
function assignLanes(arcs) {
  const span = arc => Math.abs(arc.to - arc.from);
  const meet = (a, b) => Math.min(a.from, a.to) <= Math.max(b.from, b.to) &&
      Math.min(b.from, b.to) <= Math.max(a.from, a.to);
  const placed = [];
  for (const arc of arcs.sort((a, b) => span(a) - span(b))) {
    const taken = new Set(placed.filter(a => meet(a, arc)).map(a => a.lane));
    for (arc.lane = 1; taken.has(arc.lane);) ++arc.lane;
    placed.push(arc);
  }
  return Math.max(0, ...arcs.map(arc => arc.lane)) * ArcStep + 12;
}

function edgeShape({from, to, lane}) {
  const y = to * BlockStep;
  if (!lane) {
    const x = BlockWidth / 2;
    return [
      `M${x} ${from * BlockStep + BlockHeight}V${y}`,
      `${x},${y} ${x - 4},${y - 7} ${x + 4},${y - 7}`
    ];
  }
  const [x, side] = to > from ? [BlockWidth, 1] : [0, -1];
  const out = x + side * (lane * ArcStep + 8), tail = x + side * 7;
  return [
    `M${x} ${from * BlockStep + 14}H${out}V${y + 6}H${x}`,
    `${x},${y + 6} ${tail},${y + 2} ${tail},${y + 10}`
  ];
}

/** Of a large graph, the path and the `foci` with their neighbours. */
function blocksToDraw(all, path, foci) {
  const Few = 24, Most = 300;
  if (all.length <= Few || !foci.length) return all.slice(0, Most);
  const near =
      all.filter(
             ({name, successors}) => [name, ...successors].some(
                 other => foci.includes(other)))
          .flatMap(
              ({name, successors}) =>
                  foci.includes(name) ? [name, ...successors] : [name]);
  const names = new Set([...foci, ...near.slice(0, Few), ...path.slice(-Most)]);
  return all.filter(({name}) => names.has(name));
}

/** The first of `foci` is the block of the finding. */
function graph(all, path, foci, onClick) {
  const blocks = blocksToDraw(all, path, foci);
  const places = new Map(blocks.map((block, index) => [block.name, index]));
  const steps =
      new Set(path.slice(1).map((to, index) => `${path[index]} ${to}`));
  const edges = blocks.flatMap(
      (block, from) => block.successors.filter(name => places.has(name))
                           .map(name => ({
                                  from,
                                  to: places.get(name),
                                  isWalked: steps.has(`${block.name} ${name}`)
                                })));
  const left = assignLanes(edges.filter(edge => edge.to <= edge.from));
  const right = assignLanes(edges.filter(edge => edge.to > edge.from + 1));

  const drawnEdges = edges.map(edge => {
    const [d, points] = edgeShape(edge);
    return svg(
        'g', {class: edge.isWalked ? 'walked' : ''}, svg('path', {d}),
        svg('polygon', {points}));
  });
  const drawnBlocks = blocks.map(
      ({name}, index) =>
          svg('g', {
            transform: `translate(0 ${index * BlockStep})`,
            class: classes(
                'block', path.includes(name) && 'walked',
                name === foci[0] && 'at'),
            click: () => onClick(name)
          },
              svg('rect', {width: BlockWidth, height: BlockHeight, rx: 4}),
              svg('text', {x: BlockWidth / 2, y: 14, 'text-anchor': 'middle'},
                  name)));
  return [
    blocks.length < all.length &&
        html('p', {class: 'faint'}, `${blocks.length} of ${all.length} blocks`),
    svg('svg', {
      class: 'graph',
      width: left + BlockWidth + right,
      height: blocks.length * BlockStep
    },
        svg('g', {transform: `translate(${left} 2)`}, drawnEdges, drawnBlocks))
  ];
}
