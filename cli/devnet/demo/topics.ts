// What the demo's people propose, in turn, and how its two DReps vote.
import type { VoteChoice } from '../../../workers/protocol';
import { ADA } from '../transaction';

/** The numbers are those of the ledger's CDDL. */
const ACTION = { parameterChange: 0, treasuryWithdrawals: 2, info: 6 };
const PARAMETER = { maxTxSize: 3 };

interface Topic {
  /** CIP-108. */
  document: string;
  /** Takes a reward address that is registered. */
  action: (payee: Uint8Array) => unknown[];
  votes: Record<'alice' | 'bob', VoteChoice>;
}

const document = (body: Record<string, string>) => JSON.stringify({ hashAlgorithm: 'blake2b-256', authors: [], body });
const withdrawal = (ada: bigint) => (payee: Uint8Array) => [
  ACTION.treasuryWithdrawals,
  new Map([[payee, ada * ADA]]),
  null,
];

export const TOPICS: Topic[] = [
  {
    document: document({
      title: 'Make room for larger transactions',
      abstract: 'Raise the limit on the size of a transaction to 20,000 bytes.',
      motivation: 'The orchard cannot pay all of its pickers in one transaction.',
    }),
    action: () => [ACTION.parameterChange, null, new Map([[PARAMETER.maxTxSize, 20_000]]), null],
    votes: { alice: 'no', bob: 'yes' },
  },
  {
    document: document({
      title: 'Plant ten miles of hedgerow',
      abstract: 'Pay the farmers’ cooperative to plant hawthorn and hazel along the lower fields.',
      motivation: 'Partridges nest in hedges, and half of ours are gone.',
      rationale: 'The price is for 80,000 saplings and two winters of work.',
    }),
    action: withdrawal(250_000n),
    votes: { alice: 'yes', bob: 'no' },
  },
  {
    document: document({
      title: 'Name the next upgrade after the partridge',
      abstract: 'A poll. It binds nobody.',
    }),
    action: () => [ACTION.info],
    votes: { alice: 'abstain', bob: 'yes' },
  },
  {
    document: document({
      title: 'Mend the museum’s roof',
      abstract: 'Pay for new slates before the winter.',
      motivation: 'Rain has reached the print room twice this year.',
    }),
    action: withdrawal(40_000n),
    votes: { alice: 'no', bob: 'yes' },
  },
];
