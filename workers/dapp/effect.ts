// A checked transaction's effect on an account, arranged for a prompt. The figures are the engine's
// (engine/query/effect.hpp), and are split up by the same function as a row of the history.
import type { Change as CheckedChange, PoolTerms, TransactionCheck } from '../protocol/ledger-types';
import type { Amount, OutputView } from '../protocol/types';
import { partsOf } from '../wallet/address';
import { figuresOf, type Figures } from '../wallet/rows';
import type { SpendingCheck } from '../wallet/spending-api';
import type { Value } from './values';

export interface Change extends Omit<Figures, 'withdrawn'> {
  /** Who pays the fee. With `script` no key does, and the fee comes out of what a script held. */
  funding: CheckedChange['funding'] | 'script';
}

export interface Destination extends Value, Pick<OutputView, 'datum' | 'datumHash'> {
  address: string;
  /**
   * `otherStake`: the account's money, which then stakes for someone else or for nobody. `lookalike`: a stranger's key
   * with the account's stake key, which explorers show as the account's.
   */
  holder: 'own' | 'otherStake' | 'lookalike' | 'script' | 'other';
  /** Whether it has a datum or a script. */
  attachment: boolean;
}

export interface Effect extends Pick<TransactionCheck, 'votes' | 'proposals'> {
  /** Null if an input is unknown. It may be the account's, and the same signature would spend it. */
  change: Change | null;
  /** What a failed script would cost the account. Null if a collateral input is unknown. */
  collateral: Value | null;
  /** From the account's rewards. */
  withdrawn: Amount;
  outputs: Destination[];
  /** What it takes out of scripts that may need the account's signature, and does not give to the account. */
  released: Value | null;
  /** A pool's terms give the margin from 0 to 1. */
  certificates: (Omit<TransactionCheck['certificates'][number], 'terms'> & {
    terms?: Omit<PoolTerms, 'margin'> & { margin: number };
  })[];
}

const isAtScript = ({ address }: OutputView) => partsOf(address).payment?.script === true;

function changeOf(checked: CheckedChange, { fee: wholeFee, inputs }: TransactionCheck): Change {
  const { net, assets, amount, fee, deposit, refund } = figuresOf({ ...checked, fee: wholeFee });
  const funding = checked.funding === 'foreign' && inputs.every(isAtScript) ? 'script' : checked.funding;
  return { net, assets, amount, fee, deposit, refund, funding };
}

function lossesOf({ lovelace, assets }: CheckedChange): Value {
  const lossOf = (change: Amount) => (BigInt(change) < 0n ? String(-BigInt(change)) : '0');
  const lost = Object.entries(assets).filter(([, change]) => BigInt(change) < 0n);
  return { lovelace: lossOf(lovelace), assets: Object.fromEntries(lost.map(([id, change]) => [id, lossOf(change)])) };
}

function holderOf(output: OutputView, stakeAddress: string | undefined): Destination['holder'] {
  const ownStake = output.stakeAddress === stakeAddress;
  if (output.own) return ownStake ? 'own' : 'otherStake';
  return isAtScript(output) ? 'script' : ownStake ? 'lookalike' : 'other';
}

const shownTerms = (terms: PoolTerms) => ({
  ...terms,
  margin: Number(terms.margin.numerator) / Number(terms.margin.denominator),
});

/** `stakeAddress` is the account's. */
export function effectOf(check: SpendingCheck, stakeAddress: string | undefined): Effect {
  const { ifScriptsPass, ifScriptsFail, released } = check.effect;
  return {
    change: ifScriptsPass && changeOf(ifScriptsPass, check),
    collateral: ifScriptsFail && lossesOf(ifScriptsFail),
    released,
    withdrawn: check.withdrawals.find(({ own }) => own)?.lovelace ?? '0',
    outputs: check.outputs.map((output) => {
      const { address, lovelace, assets, cbor, datum, datumHash } = output;
      const attached = { attachment: cbor !== undefined, ...(datum && { datum }), ...(datumHash && { datumHash }) };
      return { address, lovelace, assets, holder: holderOf(output, stakeAddress), ...attached };
    }),
    certificates: check.certificates.map(({ terms, ...rest }) => ({
      ...rest,
      ...(terms && { terms: shownTerms(terms) }),
    })),
    votes: check.votes,
    proposals: check.proposals,
  };
}
