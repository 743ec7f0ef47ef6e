// The findings, with their filters, and the functions drawn on request.

const PageSize = 100;
const Standings = ['new', 'known', 'warning', 'note'];

function picture(drawing, finding) {
  const marks = marksOf(finding, false);
  const side = (title, lines, marks, other) => html(
      'div', {}, html('h3', {}, title),
      html('div', {class: 'scroll'}, listing(lines, marks, other)));
  // A pass that died has left nothing, so what is drawn is its input.
  const isDeath = ['crash', 'hang'].includes(finding?.kind);
  const sides = drawing.before.length > 0 &&
      html('div', {class: 'sides'},
           side(
               `Before ${drawing.pass}`, drawing.before, marksOf(finding, true),
               drawing.after),
           side(`After ${drawing.pass}`, drawing.after, marks, drawing.before));
  const live = html(
      'div', {class: 'row'},
      html(
          'div', {}, html('h3', {}, 'Control flow'),
          graph(drawing.blocks, finding?.path ?? [], finding?.at?.block)),
      html(
          'div', {class: 'scroll', style: 'flex: 1 1 600px'},
          html(
              'h3', {},
              isDeath ? `Live ranges before ${finding.pass}` : 'Live ranges'),
          drawing.tracks.length ? ranges(drawing, marks) :
                                  listing(drawing.after, marks)));
  return finding?.kind === 'miscompile' ? [sides, live] : [live, sides];
}

function findingRow(finding, isOpen) {
  const title = [
    html('b', {class: standing(finding)}, standing(finding)),
    html('code', {}, finding.kind), html('code', {}, finding.pass),
    html('span', {class: 'faint'}, finding.target),
    html('span', {}, finding.message),
    html('code', {class: 'faint'}, finding.function)
  ];
  return folded(
      title,
      () =>
          [html('pre', {}, finding.diagnostic),
           finding.drawing && picture(finding.drawing, finding)],
      isOpen);
}

function functionDrawings({drawings}) {
  return !drawings ? [] : [
    html('h2', {}, 'Functions'),
    ...drawings.map(
        (drawing, index) => folded(
            [
              html('code', {}, drawing.function),
              html('code', {class: 'faint'}, drawing.pass)
            ],
            () => picture(drawing), index === 0))
  ];
}

/** The filters live in the address, so a link shows the same findings. */
function findingList({findings}) {
  if (!findings.length) return [];
  const rank = finding => Standings.indexOf(standing(finding));
  const all = [...findings].sort((a, b) => rank(a) - rank(b));
  const chosen = new URLSearchParams(location.hash.slice(1));
  const fields =
      {standing, kind: f => f.kind, pass: f => f.pass, target: f => f.target};
  const list = html('div', {id: 'findings'}),
        count = html('span', {class: 'faint'});
  const more = html('button', {}, 'Show more');
  let matches = [];

  const showMore = () => {
    const first = list.children.length;
    list.append(
        ...matches.slice(first, first + PageSize)
            .map((finding, index) => findingRow(finding, first + index === 0)));
    more.hidden = list.children.length === matches.length;
  };
  const refresh = () => {
    const text = (chosen.get('text') ?? '').toLowerCase();
    matches = all.filter(
        finding => Object.entries(fields).every(
                       ([name, of]) => !chosen.get(name) ||
                           chosen.get(name) === of(finding)) &&
            (finding.diagnostic + finding.fingerprint)
                .toLowerCase()
                .includes(text));
    count.textContent = `${matches.length} of ${all.length}`;
    list.replaceChildren();
    showMore();
  };
  const bind = (name, control) => {
    control.value = chosen.get(name) ?? '';
    control.addEventListener('input', () => {
      chosen.set(name, control.value);
      history.replaceState(null, '', `#${chosen}`);
      refresh();
    });
    return html('label', {}, `${name} `, control);
  };

  const filters = Object.entries(fields).map(
      ([name, of]) =>
          bind(name, html('select', {}, html('option', {value: ''}, 'all'), [
                 ...new Set(all.map(of))
               ].sort().map(value => html('option', {value}, value)))));
  more.addEventListener('click', showMore);
  refresh();
  return [
    html('h2', {}, 'Findings'),
    html(
        'p', {class: 'row'}, filters,
        bind('text', html('input', {type: 'search'})), count),
    list, html('p', {}, more)
  ];
}
