// The top of the page, and which view stands below it.

function countLinks(report, view) {
  const link = (kind, count, title, members, isOn) => html(
      'a', {
        class: classes('tally', count ? kind : 'none', isOn && 'on'),
        href: linkTo(members)
      },
      html('b', {}, count.toLocaleString('en')), ' ', title);
  const byStanding = grouped(report.findings, f => [standing(f)]);
  const unreached = (count, noun) => count > 0 &&
      link('warning', count, `${noun}${count === 1 ? '' : 's'} not reached`,
           {view: 'summary'});
  const fell = report.rate_changes?.filter(change => change.fell).length;
  const always = ['new', report.trend && 'open'];
  return [
    report.problems.length > 0 &&
        link('error', report.problems.length, 'not checked', {view: 'summary'}),
    Standings.filter(name => byStanding.has(name) || always.includes(name))
        .map(name => {
          const count = byStanding.get(name)?.length ?? 0,
                title = standingName(report, name);
          const isOn = view === 'findings' && address.get('standing') === name;
          return link(
              name, count,
              title +
                  (count !== 1 && /(error|warning)$/.test(title) ? 's' : ''),
              isOn ? {view} : {standing: name}, isOn);
        }),
    unreached(report.patch?.changed_unreached, 'changed function'),
    unreached(report.patch?.files_unreached, 'file'),
    report.fixed &&
        link('proved', report.fixed.length, 'fixed', {view: 'summary'}),
    fell > 0 && link('error', fell, fell === 1 ? 'rate fell' : 'rates fell', {
      view: 'summary'
    })
  ];
}

function start(report) {
  withIds(report.findings, f => f.fingerprint || 'unnamed');
  const views = new Map([
    report.findings.length && ['findings', findingCatalog],
    report.drawings && ['steps', stepCatalog], ['summary', summary],
    (report.checked.length || report.findings.length) &&
        ['functions', functionCatalog]
  ].filter(Boolean));
  const made = new Map(), top = html('header', {id: 'top'}),
        body = html('main', {});
  const origin = [
    counted(report.functions, 'function'),
    report.llvm ? `LLVM ${report.llvm.join(', ')}` :
                  'LLVM version and date not recorded',
    report.date
  ];

  const show = () => {
    const asked = address.get('view');
    const name = views.has(asked) ? asked : [...views.keys()][0];
    refill(
        top,
        html(
            'h1', {}, 'regproof ',
            html('span', {class: report.verdict}, report.verdict)),
        html(
            'span', {class: 'faint origin'},
            origin.filter(Boolean).join(' · ')),
        html('span', {class: 'tallies'}, countLinks(report, name)),
        html(
            'nav', {},
            [...views.keys()].map(
                view => html(
                    'a', {href: linkTo({view}), class: view === name && 'on'},
                    view))));
    if (!made.has(name)) made.set(name, views.get(name)(report));
    if (body.firstChild !== made.get(name).node)
      refill(body, made.get(name).node);
    made.get(name).update();
  };
  // What went unchecked, and what the user asked to see, outrank warnings.
  if (!location.hash && !report.findings.some(f => f.severity === 'error') &&
      (report.problems.length || report.drawings))
    address.amend({view: report.problems.length ? 'summary' : 'steps'});
  document.title = `regproof: ${report.verdict}`;
  document.body.prepend(top, body);
  addEventListener('hashchange', show);
  show();
}
