// The findings, and the steps that were drawn on request.

/** The first three are errors, by how much news they are. */
const Standings = ['new', 'open', 'known', 'warning', 'tested', 'note'];

function standing(finding) {
  if (finding.tested) return 'tested';
  if (finding.severity !== 'error') return finding.severity;
  return finding.known ? 'known' : finding.open_since ? 'open' : 'new';
}

function standingName(report, name) {
  const news = report.trend ? 'first seen tonight' :
      'fixed' in report     ? 'new error' :
                              'error';
  return {new: news, open: 'still open', note: 'unproved'}[name] ?? name;
}

/** An id does not depend on other findings, except those that share it. */
function withIds(items, idOf) {
  for (const [id, alike] of grouped(items, item => [idOf(item)]))
    alike.forEach((item, index) => item.id = index ? `${id}-${index + 1}` : id);
  return items;
}

/** A step is drawn whole once, and its other findings have only an excerpt. */
function indexSteps({findings, drawings = []}) {
  const keyOf = (file, drawing) =>
      drawing?.step ? [`${drawing.step} ${file}`] : [];
  const ofStep = grouped(findings, f => keyOf(f.file, f.drawing));
  const asked = grouped(drawings, drawing => keyOf(drawing.file, drawing));
  return (file, drawing) => {
    const [key] = keyOf(file, drawing), siblings = ofStep.get(key) ?? [];
    const all =
        [drawing, ...siblings.map(f => f.drawing), ...asked.get(key) ?? []];
    return {siblings, best: all.find(other => other.whole) ?? drawing};
  };
}

function findingHead(report, finding, drawing) {
  const {kind, rule, file, line, pass, replay} = finding;
  const isDeath = ['crash', 'hang'].includes(kind);
  const notes = [
    ...finding.notes.filter(note => !note.at).map(note => note.message),
    finding.known && `known: ${finding.known}`,
    finding.open_since && `open since ${finding.open_since}`,
    finding.reproducer && `reduced to ${finding.reproducer}`,
    isDeath && `Below is the code that ${pass} was given.`,
    drawing?.before.length && !drawing.step &&
        'This report has two excerpts, so lines at their edges may only seem to have changed.'
  ];
  const link = () =>
      location.href.split('#')[0] + address.with({finding: finding.id});
  return html(
      'header', {},
      html(
          'h2', {},
          badge(standing(finding), standingName(report, standing(finding))),
          html('span', {}, finding.message), copyButton('Copy link', link),
          copyButton('Copy text', () => finding.diagnostic)),
      facts([
        [
          'in',
          html(
              'a', {href: functionLink(finding), title: 'What is proved of it'},
              shortName(report, finding.function))
        ],
        ['pass', pass], [kind, rule || '-'], ['target', finding.target],
        ['file', file && file + (line ? `:${line}` : '')],
        ['fingerprint', finding.fingerprint]
      ]),
      drawing ? html(
                    'ul', {class: 'notes'},
                    notes.filter(Boolean).map(note => html('li', {}, note))) :
                html('pre', {}, finding.diagnostic),
      finding.command && command(finding.command, 'Replay:'),
      drawing && !drawing.whole && ['check', 'prove'].includes(replay[0]) &&
          command(
              `${finding.command} --draw --report=function.html`,
              'To draw it whole:'));
}

function findingCatalog(report) {
  const rank = finding => Standings.indexOf(standing(finding));
  const stepOf = indexSteps(report);
  return catalog({
    key: 'finding',
    items: [...report.findings].sort((a, b) => rank(a) - rank(b)),
    filters:
        {standing, kind: f => f.kind, pass: f => f.pass, target: f => f.target},
    menus: ['kind', 'pass', 'target'],
    hint: 'Function, file, rule or text',
    words: f =>
        [f.diagnostic, shortName(report, f.function), f.rule, f.pass, f.target,
         f.fingerprint],
    row: f =>
        [html(
             'div', {class: 'title'}, functionName(report, f.function),
             badge(
                 standing(f),
                 standingName(report, standing(f)).replace('first seen ', ''))),
         html('div', {title: f.message}, f.message),
         fileLine(f.file, `${f.target} · ${f.pass}`)],
    detail(finding, pane) {
      const {best, siblings} =
          finding.drawing ? stepOf(finding.file, finding.drawing) : {};
      pane.append(findingHead(report, finding, best));
      if (best)
        new Viewer(best, finding, siblings, {finding: finding.id}).mount(pane);
    }
  });
}

function stepCatalog(report) {
  const stepOf = indexSteps(report);
  return catalog({
    key: 'step',
    items: withIds(report.drawings, d => `${d.function}:${d.pass}`),
    filters: {pass: d => d.pass, target: d => d.target},
    menus: ['pass', 'target'],
    hint: 'Function, file or pass',
    words: d => [d.function, shortName(report, d.function), d.pass, d.file],
    row: d =>
        [html(
             'div', {class: 'title'}, html('code', {}, d.pass),
             badge(
                 '',
                 d.before.length ?
                     counted(countChanges(diffRows(d)), 'change') :
                     counted(d.after.length, 'line'))),
         html('div', {title: d.function}, shortName(report, d.function)),
         fileLine(d.file, d.target)],
    detail(drawing, pane) {
      const {siblings} = stepOf(drawing.file, drawing);
      pane.append(html(
          'header', {}, html('h2', {}, drawing.pass), facts([
            ['in', shortName(report, drawing.function)],
            ['target', drawing.target], ['file', drawing.file]
          ]),
          findingLinks(report, siblings)));
      new Viewer(drawing, null, siblings, {view: 'steps', step: drawing.id})
          .mount(pane);
    }
  });
}

function findingLinks(report, findings) {
  return html(
      'ul', {class: 'links'},
      findings.map(
          f => html(
              'li', {}, badge(standing(f), standingName(report, standing(f))),
              ' ', html('a', {href: linkTo({finding: f.id})}, f.message))));
}
