// Every screen and dialog of the page, on the demo network, in the looks of ../web/audit.js. The tests run in order.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { links, parseRoute } from '../../web/lib/route';
import { startDemo } from '../support/demo.js';
import { SLOW } from '../support/slow.js';
import { faultsOn } from '../web/audit.js';
import { SOON, Visitor } from '../web/visitor.js';

/** From CIP-19. */
const STRANGER = 'addr_test1vz2fxv2umyhttkxyxp8x0dlpdt3k6cwng5pxj3jhsydzerspjrlsz';

const views = new Set();
let demo, visitor, page, accountKey;

beforeAll(async () => {
  [demo, visitor] = await Promise.all([startDemo({ behind: 0 }), Visitor.arrive()]);
  page = visitor.page;
  await visitor.openDemo(demo.url);
});

afterAll(async () => {
  await Promise.all([visitor?.leave(), demo?.stop()]);
  expect(visitor.faults).toEqual([]);
});

/** Waits for a text that only the finished screen has. */
async function audit(name, text) {
  await page.getByText(text).filter({ visible: true }).first().waitFor();
  views.add(parseRoute(new URL(page.url()).hash).view);
  expect.soft(await faultsOn(visitor, name), name).toEqual([]);
}

async function auditDialog(button, name, text) {
  await page.getByRole('button', { name: button, exact: true }).first().click();
  await audit(name, text);
  await page.keyboard.press('Escape');
}

const goTo = (link) => page.evaluate((hash) => (location.hash = hash), link);

test('the audit finds a control without a name, and a page that is too wide', async () => {
  const planted = await page.evaluateHandle(() => {
    const button = document.querySelector('main').appendChild(document.createElement('button'));
    button.style.width = '500px';
    return button;
  });
  const found = (await faultsOn(visitor)).join('\n');
  await planted.evaluate((button) => button.remove());
  expect(found).toMatch(/phone: button-name[^]*phone: html scrolls sideways/);
  expect(found.includes('light: button-name')).toBe(SLOW);
});

test('what an account holds and has done', async () => {
  await audit('overview', 'Recent activity');
  await visitor.turnTo('Tokens');
  await audit('tokens', 'go by the fingerprint');
  await visitor.turnTo('Outputs');
  await audit('outputs', 'Apart from rewards');
  await visitor.turnTo('History');
  await auditDialog('Export', 'export', 'Export the history');
  await page
    .getByRole('button', { name: /label:/ })
    .first()
    .click();
  await audit('history', 'goes into exports');
  await page.getByRole('link', { name: /^Sent/ }).first().click();
  await audit('transaction', 'Confirmations');
  await page.goBack();
  await page.getByRole('link', { name: /^Collateral/ }).click();
  await audit('transaction-failed', 'A script failed');
  await page.goBack();
});

test('receiving, staking and managing', async () => {
  await visitor.turnTo('Receive');
  await visitor.type('Amount to ask for', '25');
  await audit('receive', 'web+cardano:');
  await visitor.turnTo('Stake');
  await audit('stake', 'Saturation');
  await auditDialog('Delegate', 'stake-review', 'Sign and send');
  await visitor.choose('DReps');
  await audit('stake-dreps', 'Voting stake');
  await visitor.turnTo('Manage');
  await audit('manage', 'Address gap');
  await auditDialog('Add an account', 'manage-account', 'The same recovery phrase');
  await auditDialog('Change the password', 'manage-password', 'Current password');
  await visitor.press('Change the password');
  for (const label of ['Current password', 'New password', 'Repeat the password'])
    await visitor.type(label, demo.password);
  await auditDialog('Change it', 'manage-password-changed', 'The password is changed');
  await auditDialog('Remove the wallet', 'manage-remove', 'To confirm');
  await visitor.press('Show the account key');
  await audit('manage-key', 'It cannot spend');
  accountKey = await page.getByRole('dialog').locator('code').first().innerText();
  await page.keyboard.press('Escape');
});

test('the chain, storage and settings', async () => {
  await visitor.turnTo('Overview');
  const searchFor = async (prefix) =>
    links.search(await page.locator(`code[title^=${prefix}]`).first().getAttribute('title'));
  for (const [name, link, text] of [
    ['pool', await searchFor('pool1'), 'Owners’ stake'],
    ['drep', await searchFor('drep1'), 'Votes by'],
    ['token', await searchFor('asset1'), 'All its tokens'],
    ['owner', links.owner({ id: demo.stakeAddress }), 'Received'],
    ['block', links.search('3'), 'Confirmations'],
    ['search', links.search('ab'.repeat(32)), /Not found/],
    ['epochs', links.epochs, 'Treasury'],
    ['epoch', links.epoch(3), 'with stake'],
    ['nowhere', '#/nowhere', 'No such page'],
    ['storage', links.storage, 'Ask the browser to keep it'],
    ['settings', links.settings, 'Appearance'],
    ['chain', links.chain, 'At the tip'],
  ]) {
    await goTo(link);
    await audit(name, text);
  }
});

test('adding a network, for which the demo’s mirror is offered only if it is private', async () => {
  await goTo(links.setup);
  await visitor.choose('Private');
  const source = () => page.getByLabel('Mirror address').inputValue();
  await expect.poll(source, SOON).toBe(demo.url);
  await audit('setup-private', 'config.json');
  await visitor.choose('Preview');
  await visitor.press('Watch a wallet');
  await audit('setup', 'Wallets to watch');
  expect(await source()).not.toBe(demo.url);
});

test('a payment, which stays pending while the sync is paused, and its file in a wallet that only watches', async () => {
  await visitor.follow('Chain');
  await visitor.press('Pause');
  await visitor.reaches('Paused');
  await visitor.follow('Perdix');
  await visitor.turnTo('Send');
  await visitor.type('Address', STRANGER);
  await visitor.type('Amount', '12.5');
  await visitor.press('Add a token');
  await audit('send-token', 'go by the fingerprint');
  await page.getByRole('dialog').getByRole('button', { name: 'Acorn' }).click();
  await visitor.press('Review');
  await audit('send', /^Enter an amount/);
  await visitor.press('All');
  await visitor.press('Review');
  await audit('send-review', 'Sign and send');
  await visitor.type('Spending password', demo.password);
  await visitor.press('Sign and send');
  await audit('send-outcome', 'Your transaction');
  await visitor.press('Done');
  await audit('send-pending', 'Not in the chain');
  await auditDialog('Forget', 'send-forget', 'Forget this transaction?');
  const [file] = await Promise.all([page.waitForEvent('download'), visitor.press('Save to a file')]);

  await goTo(links.ledger);
  await audit('ledger', 'Read its public keys');
  await goTo(links.sweep);
  await audit('sweep', 'Enter the old phrase');

  await goTo(links.watch);
  await visitor.type('Account key or address', accountKey);
  await audit('watch', 'What to watch');
  await visitor.press('Watch it');
  await visitor.turnTo('Send');
  await page.getByLabel('A transaction in cardano-cli').setInputFiles(await file.path());
  await audit('send-file', 'Review the file');
  await page.keyboard.press('Escape');
  await visitor.follow('See the sync');
  await visitor.press('Resume');
  await visitor.reaches('The chain is checked');
});

test('adding a wallet, and one with nothing in it', async () => {
  await goTo(links.restore);
  await visitor.type('Recovery phrase', demo.phrase.slice(0, -5));
  await visitor.press('Continue');
  await audit('restore', 'Word 15');
  await visitor.press('remember');
  await visitor.press('Continue');
  await audit('restore-findings', 'Choose what to restore');

  await goTo(links.create);
  const phrase = await visitor.shownPhrase();
  await audit('create', 'I have written it down');
  await visitor.press('I have written it down');
  await visitor.type('Recovery phrase', phrase);
  await audit('create-check', 'Check your copy');
  await visitor.press('Continue');
  await audit('create-password', 'Name it and lock it');
  await visitor.protect({ name: 'Savings', password: demo.password }, 'Create the wallet');
  await audit('overview-empty', 'No activity found yet');
  await visitor.turnTo('Stake');
  await auditDialog('Delegate', 'stake-refused', 'This cannot be done yet');
  await visitor.follow('Wallets');
  await audit('wallets', '0 transactions');
});

test('a network with no wallet, and no view is left out', async () => {
  for (const name of ['Savings', 'Watched wallet', 'Demo wallet']) {
    await visitor.row(name).click();
    await visitor.turnTo('Manage');
    await visitor.press('Remove the wallet');
    if (name !== 'Watched wallet') await page.getByLabel('To confirm').fill(name);
    await visitor.press('Remove it');
    await page.waitForURL(/#\/wallets$/);
  }
  await visitor.follow('Perdix');
  await audit('welcome', 'Welcome to Perdix');
  await goTo(links.contacts);
  await audit('contacts-empty', 'No contacts yet');
  await goTo(links.home);
  await visitor.follow('Open a backup');
  await audit('backup', 'Password for the backup');
  // Only the extension has Sites, and its own test audits that.
  expect([...views, 'sites'].sort()).toEqual([...Object.keys(links), 'unknown'].sort());
});
