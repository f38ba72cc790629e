// Moving the funds of a Daedalus wallet of the Byron era, or of a paper wallet, into an ordinary account. Nothing of the
// old wallet is stored.
import type { OwnOutput } from '../../protocol/account-types';
import type { Amount, Assets } from '../../protocol/types';
import type { Signed } from '../spending-api';

export interface DaedalusFunds {
  lovelace: Amount;
  assets: Assets;
  outputs: OwnOutput[];
  /** How many more outputs a pending transaction of one of these wallets is already moving. */
  moving: number;
}

export interface Sweep {
  /** The address that gets the funds. */
  to: string;
  /** Without signatures. None spends another's output, so they may be sent in any order. */
  transactions: (Signed & { inputs: OwnOutput[]; fee: Amount })[];
  /** What arrives, after the fees. */
  lovelace: Amount;
  assets: Assets;
  fee: Amount;
  /** What stays behind, because it would not pay for its own moving. */
  left: { outputs: number; lovelace: Amount };
}

export interface DaedalusSearch {
  signal?: AbortSignal;
  /** `percent` of the UTxO set has been scanned. */
  onProgress?(percent: number): void;
}

/** A `phrase` has 12 words, or a paper wallet's 27. */
export interface Daedalus {
  /** Scans the store's whole UTxO set. */
  find(phrase: string, options?: DaedalusSearch): Promise<DaedalusFunds>;
  /** As few transactions as will move the outputs to an address. */
  draft(funds: Pick<DaedalusFunds, 'outputs'>, to: string): Promise<Sweep>;
  /** Send each with the `spending.send` of the account that gets the funds, which then follows it. */
  sign(sweep: { transactions: { cbor: string; inputs: OwnOutput[] }[] }, phrase: string): Promise<Signed[]>;
}
