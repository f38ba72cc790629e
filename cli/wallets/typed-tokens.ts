// The tokens of a payment, as --token and --units give them.
import { PerdixError } from '../../workers/base';
import type { Assets } from '../../workers/protocol';
import { fingerprint, readQuantity, tokenTitle, type Account, type TokenInfo } from '../../workers/wallet';
import { UsageError, type Arguments } from '../command';

const fold = (text: string) => text.normalize('NFKC').trim().toLowerCase();

/** Among those that the account holds. A name counts only if no other token could be meant. */
function tokenNamed(text: string, held: TokenInfo[]): TokenInfo {
  const sought = fold(text);
  const byId = held.find(({ asset }) => [asset, asset.replace('.', ''), fingerprint(asset)].includes(sought));
  if (byId) return byId;
  const named = held.filter(({ ticker, name }) => [ticker, name].some((it) => it !== null && fold(it) === sought));
  const [token, another] = named;
  if (!token) throw new PerdixError('input', `This account has no token "${text}". "perdix wallets" lists its tokens.`);
  if (!another && !token.resembles) return token;
  const choices = named.map(tokenTitle).join(', ');
  throw new PerdixError('input', `"${text}" could mean more than one thing. Give its fingerprint: ${choices}.`);
}

/** An amount in whole tokens needs decimals on which it can rely, or a review in which the user sees them. */
function decimalsOf(token: TokenInfo, isReviewed: boolean): number {
  if (token.decimals !== null && (isReviewed || token.sources.decimals !== 'unverified')) return token.decimals;
  const problem = token.decimals === null ? 'unknown' : 'unverified';
  throw new PerdixError(
    'input',
    `The decimals of ${tokenTitle(token)} are ${problem}. Give its smallest units with --units.`,
  );
}

export async function typedTokens(args: Arguments, { spending, tokens }: Account): Promise<Assets> {
  const ids = [...new Set(spending.available().flatMap(({ assets }) => Object.keys(assets)))];
  await tokens.load(ids);
  const held = ids.map((asset) => tokens.info(asset));
  const assets: Assets = {};
  for (const option of ['token', 'units']) {
    for (const given of args.all(option)) {
      const [, name, amount] = /^(.+)=([^=]+)$/s.exec(given) ?? [];
      if (!name || !amount) throw new UsageError(`--${option} needs TOKEN=AMOUNT, not "${given}".`);
      const token = tokenNamed(name, held);
      if (token.asset in assets) throw new UsageError(`${tokenTitle(token)} is given twice.`);
      assets[token.asset] = readQuantity(amount, option === 'token' ? decimalsOf(token, !args.has('yes')) : null);
      if (assets[token.asset] === '0') throw new UsageError(`--${option} needs an amount above zero.`);
    }
  }
  return assets;
}
