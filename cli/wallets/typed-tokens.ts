// The tokens of a payment, as --token and --units give them.
import { PerdixError } from '../../workers/base';
import type { Assets } from '../../workers/protocol';
import { fingerprint, readQuantity, tokenTitle, type Account, type TokenInfo } from '../../workers/wallet';
import { UsageError, type Arguments } from '../command';
import type { KnownDecimals } from './known-decimals';

const fold = (text: string) => text.normalize('NFKC').trim().toLowerCase();

const hasId = ({ asset }: TokenInfo, text: string) =>
  [asset, asset.replace('.', ''), fingerprint(asset)].includes(fold(text));

/** The token that has this id, or else all that have this name or ticker. */
function tokensCalled(text: string, held: TokenInfo[]): TokenInfo[] {
  const byId = held.find((token) => hasId(token, text));
  if (byId) return [byId];
  return held.filter(({ ticker, name }) => [ticker, name].some((it) => it !== null && fold(it) === fold(text)));
}

/** Among those that the account holds. A name counts only if no other token could be meant. */
function tokenNamed(text: string, held: TokenInfo[]): TokenInfo {
  const named = tokensCalled(text, held);
  const [token, another] = named;
  if (!token) throw new PerdixError('input', `This account has no token "${text}". "perdix wallets" lists its tokens.`);
  if (hasId(token, text) || (!another && !token.resembles)) return token;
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

async function heldBy({ spending, tokens }: Account): Promise<TokenInfo[]> {
  const ids = [...new Set(spending.available().flatMap(({ assets }) => Object.keys(assets)))];
  await tokens.load(ids);
  return ids.map((asset) => tokens.info(asset));
}

const typedIn = (args: Arguments, option: 'token' | 'units') =>
  args.all(option).map((given) => {
    const [, name, amount] = /^(.+)=([^=]+)$/s.exec(given) ?? [];
    if (!name || !amount) throw new UsageError(`--${option} needs TOKEN=AMOUNT, not "${given}".`);
    return { option, name, amount };
  });

/** Call before a sync, which may bring other decimals than the user saw when typing the command. */
export async function noteDecimals(args: Arguments, account: Account, known: KnownDecimals): Promise<void> {
  const held = await heldBy(account);
  for (const { name } of typedIn(args, 'token')) for (const token of tokensCalled(name, held)) await known.note(token);
}

export interface TypedTokens {
  assets: Assets;
  /** Those whose amounts were given in whole tokens. */
  whole: TokenInfo[];
  /** What the review must say of decimals that have changed. */
  warnings: string[];
}

export async function typedTokens(args: Arguments, account: Account, known: KnownDecimals): Promise<TypedTokens> {
  const [held, isReviewed] = [await heldBy(account), !args.has('yes')];
  const typed: TypedTokens = { assets: {}, whole: [], warnings: [] };
  for (const { option, name, amount } of [...typedIn(args, 'token'), ...typedIn(args, 'units')]) {
    const token = tokenNamed(name, held);
    if (token.asset in typed.assets) throw new UsageError(`${tokenTitle(token)} is given twice.`);
    const quantity = readQuantity(amount, option === 'token' ? decimalsOf(token, isReviewed) : null);
    if (quantity === '0') throw new UsageError(`--${option} needs an amount above zero.`);
    typed.assets[token.asset] = quantity;
    if (option === 'units') continue;

    typed.whole.push(token);
    const former = await known.former(token);
    if (former === undefined) continue;
    const warning =
      `The decimals of ${tokenTitle(token)} have changed from ${former} to ${token.decimals}, ` +
      `so ${amount.trim()} is now ${quantity} of its smallest units.`;
    if (!isReviewed)
      throw new PerdixError('input', `${warning} Pay once without --yes to accept that, or use --units.`);
    typed.warnings.push(warning);
  }
  return typed;
}
