// /wallets: creating, reading, changing and deleting them.
import { ApiError, notImplemented } from './errors';
import type { Field } from './fields';
import { secretIn } from './mnemonics';
import { accountIn, type ApiRequest, type Handler } from './request';
import { describeWallet } from './wallet-view';

const ACCOUNT_KEY_SIZE = 64;

/** With a misspelt second factor or gap, the wallet would be another one, or would miss funds. */
const CREATION_FIELDS = [
  'name',
  'passphrase',
  'mnemonic_sentence',
  'mnemonic_second_factor',
  'account_public_key',
  'address_pool_gap',
  'one_change_address_mode',
  'restoration_mode',
];

const newPassphrase = (field: Field) => field.text(10);

function checkChangeMode(body: Field) {
  const mode = body.optional('one_change_address_mode');
  if (mode && typeof mode.value !== 'boolean') mode.refuse('true or false');
  if (mode?.value) throw notImplemented('Perdix has no one_change_address_mode: change goes to a fresh address.');
}

export async function listWallets({ backend }: ApiRequest) {
  const accounts = await backend.accounts((id) => backend.account(id));
  return accounts.map((account) => describeWallet(account, backend));
}

export const readWallet: Handler = async (request) => describeWallet(await accountIn(request), request.backend);

export const createWallet: Handler = async ({ backend, body }) => {
  const fields = body().only(...CREATION_FIELDS);
  checkChangeMode(fields);
  const name = fields.get('name').text(1);
  const gap = Number(fields.optional('address_pool_gap')?.integer(10n, 100_000n) ?? 20);
  const accountKey = fields.optional('account_public_key');
  if (accountKey && fields.optional('mnemonic_sentence')) accountKey.refuse('left out if there is a mnemonic');
  const { wallets } = backend;
  const { id } = await (accountKey
    ? wallets.watch({ name, gap, owner: accountKey.hex(ACCOUNT_KEY_SIZE) })
    : wallets.restore({ name, gap, ...secretIn(fields), password: newPassphrase(fields.get('passphrase')) }));
  const account = await backend.account(id);
  backend.rescanFor([account]);
  return describeWallet(account, backend);
};

export const changeWallet: Handler = async (request) => {
  const fields = request.body();
  checkChangeMode(fields);
  const name = fields.optional('name')?.text(1);
  if (name !== undefined) await request.backend.wallets.rename(request.part('wallet'), name);
  return readWallet(request);
};

export const changePassphrase: Handler = ({ backend, part, body }) => {
  const [fields, { wallets }] = [body(), backend];
  const password = newPassphrase(fields.get('new_passphrase'));
  return backend.inTurn(part('wallet'), async ({ wallet: { id, name, keys } }) => {
    if (!fields.optional('mnemonic_sentence')) {
      return void (await wallets.changePassword(id, fields.get('old_passphrase').text(), password));
    }
    if (!keys) throw new ApiError(403, 'no_root_key', 'This wallet only watches: it has no keys and no passphrase.');
    const secret = { ...secretIn(fields), derivation: keys.derivation };
    if ((await wallets.vault.preview(secret, [])).id !== id) {
      throw new ApiError(403, 'wrong_mnemonic', "This mnemonic is not this wallet's.");
    }
    await wallets.restore({ ...secret, name, password, replace: true });
  });
};

export const deleteWallet: Handler = ({ backend, part }) => backend.wallets.remove(part('wallet'));
