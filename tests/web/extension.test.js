// The extension's rules that need no browser: who may ask, how often, and when the chain may pass for the present.
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { lagOf } from '../../web/extension/lag';
import { Prompts } from '../../web/extension/offscreen/prompts';
import { siteOrigin } from '../../web/extension/senders';

describe('a sender', () => {
  const top = { frameId: 0, documentLifecycle: 'active' };

  test.each(['https://dapp.example', 'http://localhost:5173', 'http://app.localhost', 'http://[::1]:8080'])(
    'at %s is a site',
    (origin) => expect(siteOrigin({ ...top, origin })).toBe(origin),
  );

  test.each([
    { origin: 'http://dapp.example' },
    { origin: 'http://192.168.1.2' },
    { origin: 'http://localhost.dapp.example' },
    { origin: 'null', url: 'https://dapp.example/sandboxed' },
    { origin: undefined, url: 'https://dapp.example/' },
    { origin: 'file://' },
    { origin: 'chrome-extension://abcdefghijklmnopabcdefghijklmnop' },
    { origin: 'https://dapp.example', frameId: 7 },
    { origin: 'https://dapp.example', frameId: undefined },
    { origin: 'https://dapp.example', documentLifecycle: 'prerender' },
  ])('%o is none', (sender) => expect(siteOrigin({ ...top, ...sender })).toBeUndefined());
});

describe('prompts', () => {
  const DECLINED = { error: 'declined' };
  let prompts, windows;

  beforeEach(() => {
    vi.useFakeTimers();
    windows = [];
    prompts = new Prompts(async (id) => void windows.push(id));
  });
  afterEach(() => vi.useRealTimers());

  const ask = (origin, { tab = origin, gone = new AbortController().signal } = {}) =>
    prompts.ask({ question: { origin }, asker: { origin, tab }, gone, declined: DECLINED.error });

  /** The window that opened last has loaded. */
  function load(id = windows.at(-1)) {
    const window = { open: true };
    prompts.attach(id, {
      postMessage: (question) => (window.question = question),
      disconnect: () => (window.open = false),
      onMessage: { addListener: (listener) => (window.answer = listener) },
      onDisconnect: { addListener: (listener) => (window.close = listener) },
    });
    return window;
  }

  async function refuse(...asker) {
    const asked = ask(...asker);
    load().close();
    expect(await asked).toEqual(DECLINED);
  }

  test('open one at a time, and one no ends all that its site lined up', async () => {
    const asked = [ask('a'), ask('b'), ask('a')];
    expect(windows).toHaveLength(1);
    load().close();
    const second = load();
    expect(second.question).toEqual({ origin: 'b' });
    second.answer({ result: 1 });
    expect(await Promise.all(asked)).toEqual([DECLINED, { result: 1 }, DECLINED]);
    expect([windows.length, second.open]).toEqual([2, false]);
  });

  test('take eight requests of a site, and no more', async () => {
    for (let count = 0; count < 8; count++) void ask('a');
    await expect(ask('a')).rejects.toMatchObject({ code: -3 });
  });

  test('pause a site from its third refusal in a row, for longer each time, until it is approved', async () => {
    for (let count = 0; count < 3; count++) await refuse('a');
    await expect(ask('a', { tab: 'new' })).rejects.toMatchObject({
      code: -3,
      message: expect.stringContaining('10 s'),
    });
    await expect(ask('subdomain', { tab: 'a' })).rejects.toMatchObject({ code: -3 });
    await refuse('b');
    vi.advanceTimersByTime(10_000);
    await refuse('a');
    await expect(ask('a')).rejects.toMatchObject({ message: expect.stringContaining('20 s') });
    vi.advanceTimersByTime(20_000);
    void ask('a');
    load().answer({ result: 1 });
    await refuse('a');
    await refuse('a');
  });

  test('close when their page goes, which counts as a refusal', async () => {
    for (let count = 0; count < 3; count++) {
      const page = new AbortController();
      void ask('a', { gone: page.signal });
      const window = load();
      page.abort();
      expect(window.open).toBe(false);
    }
    await expect(ask('a')).rejects.toMatchObject({ code: -3 });
  });

  test('wait for the user without end, but not for a window that never loads', async () => {
    const asked = [ask('a'), ask('b')];
    vi.advanceTimersByTime(30_000);
    const window = load();
    vi.advanceTimersByTime(86_400_000);
    window.answer({ result: 1 });
    expect(await Promise.all(asked)).toEqual([DECLINED, { result: 1 }]);
  });

  test('tell their question only to the window that was opened for it, once', () => {
    void ask('a');
    expect(load('guessed')).toEqual({ open: false });
    expect(load().question).toEqual({ origin: 'a' });
    expect(load()).toEqual({ open: false });
  });
});

test.each([
  ['at the tip', { phase: 'done' }, undefined],
  ['paused a moment ago', { phase: 'paused' }, undefined],
  ['syncing, however recent its tip', { phase: 'syncing', working: true }, true],
  ['raising beside a sync at the tip', { phase: 'raising', working: true }, undefined],
  ['raising far from the tip', { phase: 'raising', working: true, staleTip: 'old' }, true],
  ['with no block', { phase: 'unreachable', status: { tip: null } }, true],
  ['paused long ago', { phase: 'paused', staleTip: 'old' }, true],
  ['cut off half way', { phase: 'unreachable', staleTip: 'old' }, true],
  ['as far as its sources go, which are behind', { phase: 'done', staleTip: 'old' }, false],
  ['on a thin chain', { phase: 'done', lowDensity: 'thin' }, false],
])('whether the sync is unfinished when it is %s', (_, session, unfinished) => {
  const lag = lagOf({ working: false, status: { tip: {} }, warning: (kind) => session[kind], ...session });
  expect(lag?.unfinished).toBe(unfinished);
});
