// What is known of each pass, function by function.

/** From the worst. A pass that ran twice has the worse of its two. */
const Verdicts = {
  error: ['Wrong', 'left an error'],
  open: ['Open', 'neither proved nor tested'],
  tested: [
    'Tested',
    'not proved, but both sides ran alike and the runs reached the change'
  ],
  proved: ['Proved', 'to keep behaviour, or changed nothing'],
  sound: ['Liveness only', 'kept liveness true; no proof was tried']
};

function functionId({target, file, function: name}) {
  return `${target}:${file}:${name}`;
}

function functionLink(finding) {
  return linkTo({view: 'functions', function: functionId(finding)});
}

/** Html.cpp numbers the names in `checked`, since most recur. */
function allFunctions({checked, names, findings}) {
  const all = new Map();
  const entry = (target, file, name) => {
    const fresh = {target, file, function: name, groups: [], findings: []};
    fresh.id = functionId(fresh);
    return all.get(fresh.id) ?? all.set(fresh.id, fresh).get(fresh.id);
  };
  for (const group of checked)
    for (const [file, name] of group.functions)
      entry(group.target, names[file], names[name]).groups.push(group);
  for (const f of findings)
    entry(f.target, f.file, f.function).findings.push(f);
  return [...all.values()];
}

function verdictOf(finding) {
  return finding.severity === 'error' ?
      'error' :
      finding.kind === 'unproved' && (finding.tested ? 'tested' : 'open');
}

/** The passes of a function, by verdict. */
function passesOf({groups, findings}) {
  const seen = new Set();
  return Object.keys(Verdicts)
      .map(
          verdict =>
              [verdict,
               [
                 ...findings.filter(f => verdictOf(f) === verdict)
                     .map(f => f.pass),
                 ...groups.flatMap(group => group[verdict] ?? [])
               ].filter(pass => !seen.has(pass) && seen.add(pass))])
      .filter(([, passes]) => passes.length);
}

function functionCatalog(report) {
  const order = Object.keys(Verdicts), items = allFunctions(report);
  for (const item of items)
    item.worst =
        order.find(
            verdict => item.findings.some(f => verdictOf(f) === verdict)) ??
        (item.groups.some(group => group.proved.length) ? 'proved' : 'sound');
  return catalog({
    key: 'function',
    items:
        items.sort((a, b) => order.indexOf(a.worst) - order.indexOf(b.worst)),
    filters: {
      verdict: item => Verdicts[item.worst][0].toLowerCase(),
      target: item => item.target
    },
    menus: ['verdict', 'target'],
    hint: 'Function or file',
    words: item => [item.function, shortName(report, item.function), item.file],
    row: item =>
        [html('div', {class: 'title'}, functionName(report, item.function)),
         html(
             'div', {},
             passesOf(item)
                 .filter(([verdict]) => verdict !== 'sound')
                 .map(
                     ([verdict, passes]) =>
                         [badge(
                              verdict,
                              `${passes.length} ${
                                  Verdicts[verdict][0].toLowerCase()}`),
                          ' '])),
         fileLine(item.file, item.target)],
    detail: (item, pane) => pane.append(html(
        'div', {class: 'summary'},
        html('h2', {}, shortName(report, item.function)), facts([
          ['target', item.target], ['file', item.file],
          [
            'symbol',
            shortName(report, item.function) !== item.function && item.function
          ]
        ]),
        passesOf(item).map(
            ([verdict, passes]) => html(
                'section', {class: `passes ${verdict}`},
                html(
                    'h3', {}, badge(verdict, Verdicts[verdict][0]), ' ',
                    Verdicts[verdict][1]),
                passes.map(
                    pass =>
                        [html('code', {}, pass),
                         verdict in {error: 1, open: 1, tested: 1} &&
                             findingLinks(
                                 report,
                                 item.findings.filter(
                                     f =>
                                         f.pass === pass && verdictOf(f)))])))))
  });
}
