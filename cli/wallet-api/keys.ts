// /wallets/ID/keys and stake-keys: a wallet's public keys.
import { blake2b } from '@noble/hashes/blake2.js';
import { bech32, hex } from '@scure/base';
import { bech32Text, partsOf, type Account } from '../../workers/wallet';
import { badRequest, Unsupported } from './errors';
import { accountIn, type Handler } from './request';
import { lovelace } from './shapes';
import { checkKeys } from './spending';
import { describeDelegation } from './wallet-view';

const KEY_SIZE = 32;
const ROLES = ['utxo_external', 'utxo_internal', 'mutable_account'];

function indexIn(text: string, suffix: '' | 'H'): number {
  const index = Number(new RegExp(`^(\\d{1,10})${suffix}$`).exec(text)?.[1]);
  if (index < 2 ** 31) return index;
  throw badRequest(`The index must be from 0${suffix} to ${2 ** 31 - 1}${suffix}.`);
}

/** `key` is an `acct_xvk`. */
function inFormat(key: string, format: unknown): string {
  if (format === 'extended') return key;
  if (format !== 'non_extended') throw badRequest('format must be extended or non_extended.');
  return bech32Text('acct_vk', bech32.decodeToBytes(key, false).bytes.subarray(0, KEY_SIZE));
}

function stakeAddressOf(address: string): string | undefined {
  const { stake, networkId = 0 } = partsOf(address);
  const header = (stake?.script ? 0xf0 : 0xe0) | networkId;
  return (
    stake && bech32Text(networkId === 1 ? 'stake' : 'stake_test', Uint8Array.of(header, ...hex.decode(stake.hash)))
  );
}

function withAccountKey(account: Account): Account {
  if (account.kind !== 'account') throw badRequest('This wallet watches an address, and knows no keys.');
  return account;
}

export const readAccountKey: Handler = async (request) => {
  const [shelley = ''] = withAccountKey(await accountIn(request)).info.owner.split('+');
  return inFormat(shelley, request.query.get('format') ?? 'non_extended');
};

export const deriveAccountKey: Handler = async (request) => {
  const [body, index] = [request.body().only('passphrase', 'format', 'purpose'), indexIn(request.part('index'), 'H')];
  if ((body.optional('purpose')?.text() ?? '1852H') !== '1852H') throw new Unsupported('a purpose other than 1852H');
  const [account, { vault }] = [await accountIn(request), request.backend.wallets];
  checkKeys(account);
  const { shelley } = await vault.accountKeys(account.wallet.id, body.get('passphrase').text(), index);
  return inFormat(shelley, body.get('format').value);
};

export const readKey: Handler = async (request) => {
  const role = ROLES.indexOf(request.part('role')) as 0 | 1 | 2 | -1;
  if (role === -1) throw badRequest(`The role must be ${ROLES.join(' or ')}.`);
  const index = indexIn(request.part('index'), '');
  const key = withAccountKey(await accountIn(request)).publicKey({ purpose: 1852, role, index });
  const prefix = role === 2 ? 'stake_vk' : 'addr_vk';
  const asHash = request.query.get('hash') === 'true';
  return asHash ? bech32Text(`${prefix}h`, blake2b(key, { dkLen: 28 })) : bech32Text(prefix, key);
};

/** The wallet's ada by the stake address under which it lies. */
export const listStakeKeys: Handler = async (request) => {
  const account = await accountIn(request);
  const byKey = new Map<string | undefined, bigint>();
  for (const output of account.outputs().values()) {
    const key = stakeAddressOf(output.address);
    byKey.set(key, (byKey.get(key) ?? 0n) + BigInt(output.lovelace));
  }
  const describe = (key: string, rewards = '0') => ({
    key,
    stake: lovelace((byKey.get(key) ?? 0n) + BigInt(rewards)),
    reward_balance: lovelace(rewards),
  });
  const { stake } = account;
  const foreign = [...byKey.keys()].filter((key) => key !== undefined && key !== stake?.address) as string[];
  const { client } = request.backend.wallets;
  return {
    ours: stake
      ? [{ index: 0, ...describe(stake.address, stake.rewardBalance), delegation: describeDelegation(account) }]
      : [],
    foreign: await Promise.all(foreign.map(async (key) => describe(key, (await client.balance(key)).rewardBalance))),
    none: { stake: lovelace(byKey.get(undefined) ?? 0n) },
  };
};
