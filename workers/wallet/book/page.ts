// A few hundred of an account's transactions, packed as text. As objects they take five times the memory, so only some
// pages are kept unpacked. A page never changes.
import type { AccountTransaction } from '../../protocol/account-types';
import type { Amount, Assets } from '../../protocol/types';
import { UnpackedPages } from './unpacked-pages';

export const PAGE_SIZE = 256;

/** What a history needs to know of a page without unpacking it. */
export interface PageSummary {
  count: number;
  lastSlot: number;
  lastTime: number;
  /** The sum of its rows' `net`. */
  net: Amount;
  /** The change in each token that it moves, even if that is zero. */
  assets: Assets;
  /** Those that have a certificate about the stake key, or move a deposit. */
  staking: AccountTransaction[];
}

/** A number that stands for a transaction's id: as many of its first digits as a float holds exactly. */
export const printOf = (id: string) => parseInt(id.slice(0, 13), 16);

const isEmpty = (value: object) => Object.keys(value).length === 0;

/** The fields that every transaction needs come first, without their names. The rest is left out where it is usual. */
function packed(transaction: AccountTransaction) {
  const { id, slot, time, epoch, height, lovelace, fee, funding, foreignOutputs, recipients, ...more } = transaction;
  const { valid, withdrawn, deposit, refund, donation, assets, mint, certificates, ...rare } = more;
  const unusual: Partial<AccountTransaction> = rare;
  if (!valid) unusual.valid = valid;
  if (withdrawn !== '0') unusual.withdrawn = withdrawn;
  if (deposit !== '0') unusual.deposit = deposit;
  if (refund !== '0') unusual.refund = refund;
  if (donation !== '0') unusual.donation = donation;
  if (!isEmpty(assets)) unusual.assets = assets;
  if (!isEmpty(mint)) unusual.mint = mint;
  if (certificates.length > 0) unusual.certificates = certificates;
  return [id, slot, time, epoch, height, lovelace, fee, funding, foreignOutputs, recipients, unusual] as const;
}

function unpacked(fields: ReturnType<typeof packed>): AccountTransaction {
  const [id, slot, time, epoch, height, lovelace, fee, funding, foreignOutputs, recipients, unusual] = fields;
  return {
    id,
    slot,
    time,
    lovelace,
    assets: {},
    withdrawn: '0',
    valid: true,
    epoch,
    height,
    funding,
    fee,
    deposit: '0',
    refund: '0',
    donation: '0',
    mint: {},
    certificates: [],
    foreignOutputs,
    recipients,
    ...unusual,
  };
}

function summaryOf(transactions: AccountTransaction[]): PageSummary {
  let net = 0n;
  const assets: Assets = {};
  for (const transaction of transactions) {
    net += BigInt(transaction.lovelace) - BigInt(transaction.withdrawn);
    for (const [asset, change] of Object.entries(transaction.assets)) {
      assets[asset] = String(BigInt(assets[asset] ?? 0) + BigInt(change));
    }
  }
  const { slot, time } = transactions.at(-1)!;
  const staking = transactions.filter(({ certificates, locked }) => certificates.length > 0 || locked);
  return { count: transactions.length, lastSlot: slot, lastTime: time, net: String(net), assets, staking };
}

const kept = new UnpackedPages<AccountTransaction>();

export class Page {
  readonly summary: PageSummary;
  /** `printOf` each id. */
  readonly prints: Float64Array;
  /** JSON in UTF-8. */
  readonly text: Uint8Array;

  constructor(summary: PageSummary, prints: Float64Array, text: Uint8Array) {
    this.summary = summary;
    this.prints = prints;
    this.text = text;
  }

  /** Of at least one transaction, oldest first. */
  static of(transactions: AccountTransaction[]): Page {
    const prints = Float64Array.from(transactions, ({ id }) => printOf(id));
    const text = new TextEncoder().encode(JSON.stringify(transactions.map(packed)));
    const page = new Page(summaryOf(transactions), prints, text);
    // A page that is not full is the newest, which is shown first and is made again with each new transaction.
    if (transactions.length < PAGE_SIZE) kept.keep(page, transactions);
    return page;
  }

  transactions(): AccountTransaction[] {
    const transactions = kept.find(this) ?? JSON.parse(new TextDecoder().decode(this.text)).map(unpacked);
    kept.keep(this, transactions);
    return transactions;
  }
}
