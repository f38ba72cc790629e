// What a wallet has: its addresses, its unspent outputs and its assets.
import { fingerprint, type Account, type TokenInfo } from '../../workers/wallet';
import { ApiError, badRequest } from './errors';
import { accountIn, type Handler } from './request';
import { assetId, assetList, lovelace } from './shapes';
import { settledOutputs } from './wallet-view';

export const MAX_LOVELACE = 45_000_000_000_000_000n;

/** An output counts under the least bound that it does not pass. */
const BOUNDS = [...Array.from({ length: 16 }, (_, power) => 10n ** BigInt(power + 1)), MAX_LOVELACE];

export const derivationPath = ({ info }: Account, role: number, index: number, purpose = 1852) =>
  [`${purpose}H`, '1815H', `${info.index}H`, role, index].map(String);

/** Every receiving address up to the gap, and the change addresses that have been used, by index. */
export const listAddresses: Handler = async (request) => {
  const state = request.query.get('state');
  if (state !== null && state !== 'used' && state !== 'unused') throw badRequest('state must be used or unused.');
  const account = await accountIn(request);
  const receiving = account.addresses({ used: state === null ? undefined : state === 'used' }).addresses;
  const change = state === 'unused' ? [] : account.addresses({ role: 1, used: true }).addresses;
  return [...receiving, ...change]
    .sort((left, right) => left.path.index - right.path.index)
    .map(({ address, used, path }) => ({
      id: address,
      state: used ? 'used' : 'unused',
      derivation_path: derivationPath(account, path.role, path.index),
    }));
};

export const utxoStatistics: Handler = async (request) => {
  const amounts = settledOutputs(await accountIn(request)).map((output) => BigInt(output.lovelace));
  const distribution = Object.fromEntries(BOUNDS.map((bound) => [bound, 0]));
  for (const amount of amounts) distribution[String(BOUNDS.find((bound) => amount <= bound) ?? MAX_LOVELACE)]++;
  return { total: lovelace(amounts.reduce((sum, amount) => sum + amount, 0n)), scale: 'log10', distribution };
};

export const utxoSnapshot: Handler = async (request) => ({
  entries: settledOutputs(await accountIn(request)).map((output) => ({
    ada: lovelace(output.lovelace),
    assets: assetList(output.assets),
  })),
});

/** All that it has ever held. */
function assetsOf(account: Account): Set<string> {
  return new Set([...account.history().assets(), ...Object.keys(account.summary().assets)]);
}

/** This API has no way to mark a claim, so it leaves out whatever is unverified or could pass for something else. */
function metadataOf({ name, ticker, decimals, sources, resembles }: TokenInfo) {
  const sound = <Value>(key: keyof typeof sources, value: Value | null) =>
    sources[key] === 'unverified' ? undefined : (value ?? undefined);
  const said = { name: sound('name', name), ticker: sound('ticker', ticker), decimals: sound('decimals', decimals) };
  if (resembles || !said.name || (said.ticker === undefined && said.decimals === undefined)) return undefined;
  const fits = (text = '', least: number, most: number) => text.length >= least && text.length <= most;
  return {
    name: [...said.name].slice(0, 50).join(''),
    description: '',
    ticker: fits(said.ticker, 2, 5) ? said.ticker : undefined,
    decimals: said.decimals,
  };
}

const describeAsset = (asset: string, { tokens }: Account) => ({
  ...assetId(asset),
  fingerprint: fingerprint(asset),
  metadata: metadataOf(tokens.info(asset)),
});

export const listAssets: Handler = async (request) => {
  const account = await accountIn(request);
  return [...assetsOf(account)].sort().map((asset) => describeAsset(asset, account));
};

/** A path without a name means the empty name. */
export const readAsset: Handler = async (request) => {
  const asset = `${request.part('policy')}.${request.part('name')}`.toLowerCase();
  const account = await accountIn(request);
  if (assetsOf(account).has(asset)) return describeAsset(asset, account);
  throw new ApiError(404, 'asset_not_present', 'This wallet has never held this asset.');
};
