import { expect, test } from 'vitest';
import { links, looksSecret, parseRoute, screenOf } from '../../web/lib/route';

const account = { id: 'acct_xvk1abc', gap: 200 };
const second = { wallet: { id: 'ab12' }, info: { index: 1 } };

test.each([
  ['', { view: 'home' }],
  [links.home, { view: 'home' }],
  [links.restore, { view: 'restore' }],
  [links.wallet(second), { view: 'wallet', id: 'ab12', index: 1, tab: 'overview' }],
  [links.wallet(second, 'receive'), { view: 'wallet', id: 'ab12', index: 1, tab: 'receive' }],
  ['#/wallet/ab12/0', { view: 'wallet', id: 'ab12', index: 0, tab: 'overview' }],
  [links.chain, { view: 'chain' }],
  [links.epochs, { view: 'epochs' }],
  [links.settings, { view: 'settings' }],
  [links.setup, { view: 'setup' }],
  [links.epoch(0), { view: 'epoch', epoch: 0 }],
  [links.block('ab12'), { view: 'block', hash: 'ab12' }],
  [links.search('slot 12/?#%&'), { view: 'search', text: 'slot 12/?#%&' }],
  [links.owner({ id: 'addr1x' }), { view: 'owner', owner: { id: 'addr1x' } }],
  [links.owner(account, '7:a&b'), { view: 'owner', owner: account, cursor: '7:a&b' }],
  [links.transaction('cd34'), { view: 'transaction', id: 'cd34' }],
  [links.transaction('cd34', account), { view: 'transaction', id: 'cd34', viewer: account }],
  [links.pool('pool1x'), { view: 'pool', id: 'pool1x' }],
  [links.drep('drep1x'), { view: 'drep', id: 'drep1x' }],
  [links.token('ab.cd'), { view: 'token', id: 'ab.cd' }],
  ['#/owner/addr1x?gap=-1&from=', { view: 'owner', owner: { id: 'addr1x' } }],
  ['#/search/100%', { view: 'search', text: '100%' }],
])('%s is read', (fragment, route) => {
  expect(parseRoute(fragment)).toEqual(route);
});

test.each([
  '#/nowhere',
  '#/owner/',
  '#/epoch/x',
  '#/epoch/-1',
  '#/settings/more',
  '#/wallet/ab12',
  '#/wallet/ab12/x',
  '#/wallet/ab12/0/more',
])('%s leads nowhere', (fragment) => {
  expect(parseRoute(fragment)).toEqual({ view: 'unknown' });
});

test('the pages of one history are one screen, and another gap is another', () => {
  const screen = (...args) => screenOf(parseRoute(links.owner(...args)));
  expect(screen(account, '5')).toBe(screen(account));
  expect(screen({ id: account.id })).not.toBe(screen(account));
});

test('phrases and private keys are told from what may be searched', () => {
  const numbered = Array.from({ length: 12 }, (_, index) => `${index + 1}. Solution`).join('\n');
  expect([numbered, 'solution '.repeat(24), 'root_xsk1abc', 'ed25519_sk1abc'].filter(looksSecret)).toHaveLength(4);
  const stake = 'stake_test1upv7n2x0lxepkyx8ux2gjt74ecaa39tjgaccxl6hw5fwzngpzf5zt';
  expect([stake, 'acct_xvk1abc', 'slot 4320', 'abc1'.repeat(16)].filter(looksSecret)).toEqual([]);
});
