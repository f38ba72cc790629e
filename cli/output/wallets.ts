// Wallets, and the review of a payment, for people.
import type { Assets } from '../../workers/protocol';
import { formatTokens, smallestUnits, tokenTitle } from '../../workers/wallet';
import type { Account, Draft, TokenInfo, Tokens, WalletInfo } from '../../workers/wallet';
import { ada, fields, time } from './text';

type Row = [label: string, value: string | undefined];

const adaIfAny = (lovelace: string) => (lovelace === '0' ? undefined : `${ada(lovelace)} ada`);

function describeToken(quantity: string, info: TokenInfo): string {
  if (info.decimals === null) return `${smallestUnits(quantity)} of ${tokenTitle(info)}`;
  const count = info.decimals > 0 ? `, which is ${smallestUnits(quantity)}` : '';
  return `${formatTokens(quantity, info)} of ${tokenTitle(info)}${count}`;
}

const tokenRows = (assets: Assets, tokens: Tokens): Row[] =>
  Object.keys(assets)
    .sort()
    .map((asset) => ['Token', describeToken(assets[asset]!, tokens.info(asset))]);

function describeAccount(account: Account): string {
  const { total, rewardBalance, assets } = account.summary();
  const pending = account.spending.sent().filter(({ state }) => state === 'pending');
  return fields([
    ['Account', `${account.info.name} (--account ${account.info.index})`],
    ['Balance', `${ada(total)} ada`],
    ['Of that, rewards', adaIfAny(rewardBalance)],
    ...tokenRows(assets, account.tokens),
    ['Receive at', account.kind === 'account' ? account.freshAddress().address : undefined],
    ...pending.map(({ id }): Row => ['Pending', id]),
  ]);
}

export function describeWallet({ id, name, keys, device }: WalletInfo, accounts: Account[]): string {
  const kind = keys ? '' : device ? ', on a Ledger' : ', watched only';
  return [`${name} (${id})${kind}`, ...accounts.map((it) => describeAccount(it).replace(/^/gm, '  '))].join('\n');
}

export function describeDraft(draft: Draft, { wallet, info, tokens }: Account): string {
  const { handles = [], left } = draft;
  const payments = draft.outputs.filter(({ change }) => !change);
  const review = fields([
    ['From', `${wallet.name}, ${info.name}`],
    ...handles.map(({ handle }): Row => ['Handle', handle]),
    ...payments.flatMap(({ address, lovelace, assets }): Row[] => [
      ['To', address],
      ['Amount', `${ada(lovelace)} ada`],
      ...tokenRows(assets, tokens),
    ]),
    ['Fee', `${ada(draft.fee)} ada`],
    ['Rewards withdrawn', adaIfAny(draft.withdrawn)],
    ['Ada left behind', left && adaIfAny(String(BigInt(left.lovelace) + BigInt(left.rewards)))],
    ['Expires', time(draft.expiresAt)],
  ]);
  return [
    review,
    ...draft.repeats.map((id) => `This repeats ${id}, and only one of the two can be paid. With --again, both are.`),
    ...draft.alreadyPaid.map((id) => `${id} has lately made the same payment. This one pays once more.`),
  ].join('\n');
}
