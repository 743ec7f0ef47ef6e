// What page-real.test asks of the pages in the current folder.

const assert = require('assert/strict'), fs = require('fs');
const {withBrowser} = require('./Browser.js');

const read = name => JSON.parse(fs.readFileSync(`${name}.json`));
const squeezed = text => text.trim().replace(/\s+/g, ' ');

/** The visible lines whose background is not that of the page. */
async function shadedLines(tab) {
  await tab.run(() => {
    for (const line of document.querySelectorAll('.line:not(.fold, .gap)'))
      line.toggleAttribute(
          'shaded',
          getComputedStyle(line).backgroundColor !== 'rgba(0, 0, 0, 0)');
  });
  return tab.texts('[shaded] .text', true);
}

async function theChangeIsInView(tab) {
  const errors = read('swap').findings.filter(f => f.kind === 'miscompile');
  assert(errors.length >= 2);
  for (const {fingerprint, at, notes, drawing: {before, after}} of errors) {
    assert(after.length > 200);
    await tab.open('swap.html', `#finding=${fingerprint}`);
    const {position} = notes.find(note => note.at && !note.before).at;
    const shaded = await shadedLines(tab);
    for (const side of [before, after])
      assert(shaded.includes(squeezed(side[position][1])), side[position][1]);
    assert.deepEqual(
        await tab.texts('.line.fault:not(.callout) .text', true), [at.text]);
    assert.deepEqual(
        await tab.texts('.fault mark', true),
        at.mark_end ? [at.text.slice(at.mark_begin, at.mark_end)] : []);

    // This pass moves nothing, so line by line is the true comparison.
    await tab.click('[data-value=all]');
    assert.deepEqual(
        await tab.texts('.line.added .text'),
        after.filter(([at, text]) => text !== before[at][1])
            .map(([, text]) => squeezed(text)));
    assert.equal(
        (await tab.texts('.line:is(.same, .added)')).length, after.length);
    assert.deepEqual(await tab.texts('.line.label:not(.same)'), []);
  }
}

async function everyLivenessFindingHasAMark(tab) {
  const rules = new Set();
  await tab.open('liveness.html');
  for (const {fingerprint, kind, rule, severity} of read('liveness').findings) {
    if (['miscompile', 'unproved', 'verifier', 'crash'].includes(kind) ||
        rule === 'untracked')
      continue;
    await tab.follow(id => location.hash = `finding=${id}`, fingerprint);
    const isMarked = await tab.run(severity => {
      const pane = document.querySelector('.code').getBoundingClientRect();
      return [...document.querySelectorAll(`path.disputed.${severity}`)]
          .map(mark => mark.getBoundingClientRect())
          .some(
              box => box.height > 1 && box.top > pane.top &&
                  box.bottom < pane.bottom);
    }, severity);
    assert(isMarked, `${rule} ${fingerprint}`);
    assert.match((await tab.texts('.legend')).join(), /claim shown/);
    rules.add(rule);
  }
  for (const rule
           of ['virtual-kill', 'virtual-no-def', 'variable-lacks-block',
               'range-too-short', 'physical-kill', 'physical-dead',
               'live-in-undefined', 'live-in-unbacked'])
    assert(rules.has(rule), rule);
}

async function cleanCodeHasNoMark(tab) {
  const {findings, drawings} = read('clean');
  assert.deepEqual(findings, []);
  await tab.open('clean.html');
  for (const [index, {tracks}] of drawings.entries()) {
    const names = tracks.flatMap(track => track.registers ?? track.name);
    await tab.follow(
        (index, names) => location.hash = new URLSearchParams({
          step: document.querySelectorAll('.list a')[index].dataset.id,
          registers: names.join(' ')
        }),
        index, [...new Set(names)].slice(0, 12));
    assert((await tab.texts('path.oracle')).length);
    assert.deepEqual(
        await tab.texts('.disputed, .track.error, .track.warning'), []);
  }
}

async function registersTellWhatTheyBecame(tab) {
  const {drawings} = read('steps');
  const open = async (pass, how) => {
    const all = drawings.filter(d => d.pass === pass),
          {function: name, became} = all.at(-1);
    await tab.open(
        'steps.html',
        `#view=steps&step=${name}:${pass}${
            all.length > 1 ? `-${all.length}` : ''}`);
    return became.findLast(destiny => destiny.how === how);
  };
  for (const [pass, how] of [
           ['register-coalescer', 'joined'], ['greedy', 'split'],
           ['greedy', 'spilled'], ['virtregrewriter', 'assigned']]) {
    const {name, into} = await open(pass, how);
    assert((await tab.texts('.track')).length <= 8);
    await tab.type('.tools input', name);
    assert(
        (await tab.texts('.chip', true))
            .some(
                text => text.startsWith(`${name} `) && text.includes(how) &&
                    text.includes(into[0])),
        name);
    assert((await tab.texts('.track', true)).includes(`−${name}`));
    assert((await tab.texts(`.text [data-register="${name}"]`, true)).length);
  }

  const other = '.text .register:not(.chosen)';
  const name = await tab.run(
      other => document.querySelector(other).dataset.register, other);
  await tab.click(other);
  assert((await tab.texts('.chip b')).includes(name));

  await open('machine-scheduler');
  const moves = drawings.find(d => d.pass === 'machine-scheduler').moved.length;
  assert(moves > 0);
  assert.equal((await tab.texts('.line.arrived')).length, moves);
  assert.equal((await tab.texts('.line.left')).length, moves);
}

async function linksRestoreTheView(tab) {
  const view = async () =>
      [await tab.texts(
           '.list .chosen, article h2 span, .facts, .track, [aria-pressed=true]'),
       await tab.texts('.line', true)];
  await tab.open('swap.html');
  assert.match(
      (await tab.texts('.origin', true))[0], /LLVM \d+\.\d+.* \d{4}-\d\d-\d\d/);
  assert.match((await tab.texts('.list .file', true))[0], /write\.bc$/);
  const first = await view();

  await tab.click('.list a:nth-child(2)');
  await tab.click('.chip > button:last-child');
  await tab.click('[data-value=after]');
  const second = await view(), link = await tab.run(() => location.href);
  assert.notDeepEqual(second[0], first[0]);
  await tab.load('Page.reload');
  assert.deepEqual(await view(), second);
  await tab.follow(() => history.back());
  assert.deepEqual(await view(), first);
  await tab.follow(link => location.href = link, link);
  assert.deepEqual(await view(), second);

  const [replay] = await tab.texts('.command code');
  await tab.click('.command .copy');
  await tab.click('.tools input');
  await tab.send(
      'Input.dispatchKeyEvent', {type: 'keyDown', commands: ['paste']});
  assert.equal(await tab.run(() => document.activeElement.value), replay);

  await tab.open('swap.html', '#finding=0000');
  assert.match((await tab.texts('article'))[0], /has no finding 0000/);
}

withBrowser(async tab => {
  for (const test
           of [theChangeIsInView, everyLivenessFindingHasAMark,
               cleanCodeHasNoMark, registersTellWhatTheyBecame,
               linksRestoreTheView]) {
    console.log(test.name);
    await test(tab);
  }
});
