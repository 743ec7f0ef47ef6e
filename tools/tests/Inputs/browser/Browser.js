// One tab of headless Chromium at 1280 by 800, driven through its DevTools
// pipe. An error in the page fails the test.

const {spawn} = require('child_process');
const fs = require('fs'), os = require('os'), path = require('path');
const {pathToFileURL} = require('url');

class Browser {
  constructor(profile) {
    this.child = spawn(
        'chromium',
        [
          '--headless', '--disable-gpu', '--disable-quic', '--no-first-run',
          '--disable-background-networking', '--disable-component-update',
          '--disable-sync', '--remote-debugging-pipe',
          `--user-data-dir=${profile}`,
          ...process.getuid() ? [] : ['--no-sandbox']
        ],
        {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
    this.waiting = new Map();
    this.errors = [];
    this.sent = 0;
    let rest = '';
    this.child.stdio[4].setEncoding('utf8').on('data', text => {
      const messages = (rest + text).split('\0');
      rest = messages.pop();
      for (const message of messages.map(JSON.parse)) {
        if (message.method === 'Runtime.exceptionThrown')
          this.errors.push(
              message.params.exceptionDetails.exception.description);
        this.waiting.get(message.id ?? message.method)?.(message);
      }
    });
  }

  /** The answer with this id, or the next event of this name. */
  next(key) {
    return new Promise(resolve => this.waiting.set(key, resolve));
  }

  async send(method, params) {
    const id = ++this.sent, {sessionId} = this;
    this.child.stdio[3].write(
        `${JSON.stringify({id, method, params, sessionId})}\0`);
    const {result, error} = await this.next(id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async start() {
    const {targetId} =
        await this.send('Target.createTarget', {url: 'about:blank'});
    this.sessionId =
        (await this.send('Target.attachToTarget', {targetId, flatten: true}))
            .sessionId;
    await this.send('Page.enable');
    await this.send('Runtime.enable');
    await this.send(
        'Emulation.setDeviceMetricsOverride',
        {width: 1280, height: 800, deviceScaleFactor: 1, mobile: false});
  }

  /** Calls `script` in the page, after the events that are due. */
  async run(script, ...values) {
    const {result, exceptionDetails} = await this.send('Runtime.evaluate', {
      expression:
          `new Promise(done => requestAnimationFrame(() => setTimeout(done)))
          .then(() => (${script})(...${JSON.stringify(values)}))`,
      awaitPromise: true,
      returnByValue: true
    });
    if (exceptionDetails)
      this.errors.push(exceptionDetails.exception.description);
    if (this.errors.length) throw new Error(this.errors.join('\n'));
    return result.value;
  }

  async load(method, params) {
    await Promise.all(
        [this.next('Page.loadEventFired'), this.send(method, params)]);
  }

  async open(file, hash = '') {
    await this.load('Page.navigate', {url: 'about:blank'});
    await this.load('Page.navigate', {url: pathToFileURL(file) + hash});
  }

  /** Runs `script`, which must lead to another address in the same page. */
  follow(script, ...values) {
    return this.run(
        `(...values) => new Promise(done => {
      addEventListener('hashchange', () => done(), {once: true});
      (${script})(...values);
    })`,
        ...values);
  }

  /** The text of each match, or of those that a user sees without scrolling. */
  texts(selector, onlyVisible = false) {
    return this.run(
        (selector, onlyVisible) => [...document.querySelectorAll(selector)]
                                       .filter(node => {
                                         const box = node.getClientRects()[0];
                                         return !onlyVisible ||
                                             box &&
                                             node.contains(
                                                 document.elementFromPoint(
                                                     box.x + box.width / 2,
                                                     box.y + box.height / 2));
                                       })
                                       .map(node => node.textContent),
        selector, onlyVisible);
  }

  /** With the mouse, so that what is hidden or covered cannot be clicked. */
  async click(selector) {
    const place = await this.run(selector => {
      const node = document.querySelector(selector);
      node.scrollIntoView({block: 'center'});
      const box = node.getClientRects()[0];
      return {x: box.x + box.width / 2, y: box.y + box.height / 2};
    }, selector);
    for (const type of ['mousePressed', 'mouseReleased'])
      await this.send(
          'Input.dispatchMouseEvent',
          {type, ...place, button: 'left', clickCount: 1});
  }

  async type(selector, text) {
    await this.click(selector);
    await this.send('Input.insertText', {text});
    await this.send(
        'Input.dispatchKeyEvent',
        {type: 'keyDown', key: 'Enter', text: '\r', windowsVirtualKeyCode: 13});
  }
}

exports.withBrowser = async use => {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'regproof-page-'));
  const browser = new Browser(profile);
  const ended = new Promise(resolve => browser.child.on('close', resolve));
  // Node would otherwise end with 0 if Chromium died in mid-test.
  process.exitCode = 1;
  const watchdog = setTimeout(() => browser.child.kill(), 600_000).unref();
  try {
    await browser.start();
    await use(browser);
    process.exitCode = 0;
  } finally {
    clearTimeout(watchdog);
    browser.sessionId = undefined;
    browser.send('Browser.close');
    await ended;
    fs.rmSync(profile, {recursive: true, force: true, maxRetries: 5});
  }
};
