// What is no finding: inputs that went unchecked, fixes, rates and trends.

function changedAndProved(tally) {
  return Math.max(tally.proved - (tally.unchanged ?? 0), 0);
}

function openSteps(tally) {
  return tally.unknown - (tally.tested ?? 0);
}

/** Of the changed steps. Rounded down, so that only all of them make 100%. */
function percentProved(tallies) {
  const sum = count => tallies.reduce((total, t) => total + count(t), 0);
  const proved = sum(changedAndProved);
  const all = proved + sum(t => t.refuted + t.unknown);
  return all ? Math.floor(proved * 10000 / all) / 100 : null;
}

function rate(tally) {
  const percent = percentProved([tally]);
  return percent === null ? '-' : `${percent}%`;
}

function section(title, items) {
  return items?.length ?
      [
        html('h2', {}, title), html('ul', {}, items.map(i => html('li', {}, i)))
      ] :
      [];
}

function rateTable(report) {
  const targets = Object.entries(report.targets);
  const cell = tally => !tally ?
      html('td', {}) :
      html(
          'td', {
            title: `${changedAndProved(tally)} proved, ${
                tally.refuted} refuted, ${tally.tested ?? 0} tested, ${
                openSteps(tally)} open, ${tally.unchanged ?? '?'} unchanged`,
            class: tally.refuted ? 'error' :
                tally.unknown    ? '' :
                                   'faint'
          },
          rate(tally),
          [
            [tally.refuted, 'refuted'], [tally.tested, 'tested'],
            [openSteps(tally), 'open']
          ]
              .map(
                  ([count, name]) =>
                      count > 0 && html('small', {}, `${count} ${name}`)));
  return html(
      'div', {class: 'scroll'},
      html(
          'table', {},
          html(
              'tr', {}, html('th', {}, 'Pass'),
              targets.map(([name]) => html('th', {}, name))),
          Object.keys(report.proofs)
              .filter(pass => percentProved([report.proofs[pass]]) !== null)
              .map(
                  pass => html(
                      'tr', {}, html('td', {}, pass),
                      targets.map(([, totals]) => cell(totals.proofs[pass])))),
          report.end_to_end > 0 &&
              html(
                  'tr', {}, html('th', {}, 'functions proved from end to end'),
                  targets.map(
                      ([, totals]) => html(
                          'td', {},
                          totals.end_to_end > 0 &&
                              `${totals.proved_end_to_end} of ${
                                  totals.end_to_end}`))),
          html(
              'tr', {class: 'faint'}, html('td', {}, 'functions'),
              targets.map(([, totals]) => html('td', {}, totals.functions)))));
}

function trendChart(title, runs, measure) {
  const points = runs.map(run => ({name: run.name, value: measure(run)}))
                     .filter(point => point.value !== null);
  if (!points.length) return null;
  const values = points.map(point => point.value);
  const low = Math.min(...values), high = Math.max(...values);
  const x = index => 60 + 230 * index / Math.max(points.length - 1, 1);
  const y = value => high > low ? 70 - 60 * (value - low) / (high - low) : 40;
  return html(
      'div', {}, html('h3', {}, title),
      svg('svg', {class: 'trend', width: 300, height: 96},
          [...new Set([low, high])].map(
              value =>
                  svg('text', {x: 50, y: y(value) + 4, 'text-anchor': 'end'},
                      value)),
          svg('text', {x: 56, y: 92}, points[0].name.slice(0, 10)),
          svg('text', {x: 296, y: 92, 'text-anchor': 'end'},
              points.at(-1).name.slice(0, 10)),
          svg('polyline',
              {points: values.map((v, i) => `${x(i)},${y(v)}`).join(' ')}),
          points.map(
              ({name, value}, index) =>
                  svg('circle', {cx: x(index), cy: y(value), r: 3},
                      svg('title', {}, `${name}: ${value}`)))));
}

function trends(runs) {
  // Generated functions differ from run to run, so their rates show no trend.
  // Nor do those of runs that did not count the unchanged steps.
  const real = run => Object.entries(run.targets)
                          .filter(([name]) => !name.endsWith('(generated)'))
                          .flatMap(([, totals]) => Object.values(totals.proofs))
                          .filter(tally => 'unchanged' in tally);
  return html(
      'div', {class: 'row'}, trendChart('Errors', runs, run => run.errors),
      trendChart('Errors that are not known', runs, run => run.new_errors),
      trendChart('Proved, %', runs, run => percentProved(real(run))),
      trendChart(
          'Functions checked', runs,
          run => Object.values(run.targets)
                     .reduce((sum, totals) => sum + totals.functions, 0)));
}

function summary(report) {
  const place =
      ({file,
        line,
        message}) => [file && `${file}${line ? `:${line}` : ''}: `, message];
  const node = html('div', {class: 'summary'}, [
    !report.findings.length && !report.problems.length &&
        html('p', {}, 'There are no findings.'),
    section('Not checked', report.problems.map(place)),
    section('The patch', report.patch_lines),
    section('Passed over', report.remarks?.map(place)),
    section(
        'Fixed',
        report.fixed?.map(
            f => [html('code', {}, f.fingerprint), ' ', f.description])),
    section(
        'Changed proved rates',
        report.rate_changes?.map(
            c => html(
                'span', {class: c.fell ? 'error' : ''},
                `${c.target} ${c.pass}: ${rate(c.before)} → ${
                    rate(c.after)}`))),
    report.trend?.length > 1 &&
        [html('h2', {}, 'Trends'), trends(report.trend)],
    Object.keys(report.proofs).length > 0 &&
        [html('h2', {}, 'Proved, of the changed steps'), rateTable(report)],
    report.liveness_only?.length > 0 &&
        [
          html('h2', {}, 'Changed code, and had only their liveness checked'),
          html('p', {}, html('code', {}, report.liveness_only.join(', ')))
        ]
  ]);
  return {node, update() {}};
}
