// What page.test asks of the pages in the current folder.

const assert = require('assert/strict');
const {withBrowser} = require('./Browser.js');

async function filtersApplyToAllFindings(tab) {
  await tab.open('many.html');
  assert.equal((await tab.texts('.list a')).length, 100);
  await tab.open('many.html', '#pass=rare&target=x86-64');
  assert.deepEqual(await tab.texts('.count'), ['1 of 5000']);

  await tab.open('all.html');
  await tab.click('.tally.warning');
  assert.deepEqual(await tab.texts('.list .badge'), ['warning', 'warning']);
  await tab.type('[type=search]', 'live-in-unbacked');
  assert.deepEqual(await tab.texts('.list code'), ['imprecise_unread_live_in']);
}

async function aNightTellsNewsFromOld(tab) {
  await tab.open('night.html');
  for (const [kind, title, name] of [
           ['new', 'first seen tonight', 'third'],
           ['open', 'still open', 'second']]) {
    assert.deepEqual(await tab.texts(`.tally.${kind}`, true), [`1 ${title}`]);
    await tab.click(`.tally.${kind}`);
    assert.deepEqual(await tab.texts('.list code'), [name]);
  }
  assert.match(
      (await tab.texts('.notes')).join(), /open since \d{4}-\d\d-\d\d$/);
}

async function aFunctionListsItsPasses(tab) {
  await tab.open('passes.html');
  await tab.click('.facts a');
  const passes = verdict => tab.texts(`.passes.${verdict} > code`);
  assert.deepEqual(await passes('error'), ['faulty']);
  assert.deepEqual(await passes('open'), ['greedy']);
  assert.deepEqual(await passes('tested'), ['machine-cp']);
  assert((await passes('proved')).includes('register-coalescer'));
  assert(!(await passes('proved')).includes('greedy'));
}

async function cxxNamesAreReadable(tab) {
  await tab.open('mangled.html');
  assert.deepEqual(
      (await tab.texts('.list code')).sort(),
      ['_Zjunk', 'app::Box::operator<<', 'third']);
  for (const text of ['app::box', '_ZN3app']) {
    await tab.open('mangled.html', `#view=functions&text=${text}`);
    assert.deepEqual(await tab.texts('.list code'), ['app::Box::operator<<']);
  }
}

async function aStoredReportIsAligned(tab) {
  await tab.open('stored.html');
  assert.deepEqual(await tab.texts('.line.added .differs', true), ['%1', '%0']);
  assert.deepEqual(await tab.texts('.fault mark', true), ['$eax']);
  assert((await tab.texts('path.flags')).length);
}

async function aCrashShowsItsInput(tab) {
  await tab.open('crash.html');
  assert.match((await tab.texts('.line', true)).join(), /SUB32rr/);
  assert.deepEqual(await tab.texts('.line:not(.same)'), []);
}

withBrowser(async tab => {
  for (const test
           of [filtersApplyToAllFindings, aNightTellsNewsFromOld,
               aFunctionListsItsPasses, cxxNamesAreReadable,
               aStoredReportIsAligned, aCrashShowsItsInput]) {
    console.log(test.name);
    await test(tab);
  }
});
