// What the signing prompts, and the review of a signed file, say of keys and of dangers.
import type { KeyPath } from '../../../workers/protocol';
import { adaText } from '../../../workers/wallet';
import { sentence } from '../../lib/problem';
import type { Reviewed } from './reviewed';

/** Keys are numbered from 1, as the Receive tab numbers their addresses. */
export function keyName({ purpose, role, index }: KeyPath): string {
  if (role === 2) return 'Stake key';
  if (role === 3) return 'DRep key';
  if (purpose === 44) return `Byron ${role === 0 ? 'receiving' : 'change'} key ${index + 1}`;
  return `${role === 0 ? 'Receiving' : 'Change'} key ${index + 1}`;
}

export interface Caution {
  title: string;
  text: string;
  /** Going on takes a tick that says it was read. */
  grave?: true;
}

export function cautionsOf(review: Reviewed): Caution[] {
  const { change, collateral, released, check, outputs, certificates, signers } = review;
  const known = change !== null && collateral !== null;
  const pays = (holder: string) => outputs.some((output) => output.holder === holder);
  const cautions: (Caution | false | null | undefined)[] = [
    !known && {
      title: 'Perdix cannot tell what this would cost you',
      text: 'It names outputs that are spent, or not yet in your chain. They may be yours, on this network or on another, and your signature would then spend them.',
      grave: true,
    },
    check.unproven !== undefined && {
      title: 'These figures could be wrong',
      text: check.unproven,
      grave: true,
    },
    check.paysAgain.length > 0 && {
      title: 'This may pay twice',
      text: 'You have made the same payment before. That one is in no block, but could still enter one, and then both are paid. Go on only if this is a separate payment.',
      grave: true,
    },
    !check.valid && {
      title: 'It is marked as failing',
      text: 'As it stands, it forfeits its collateral and does nothing else. No signature covers that mark, so whoever has the transaction could remove it, and the rest may then happen instead.',
      grave: true,
    },
    known &&
      check.violation && {
        title: 'The network would refuse it as it stands',
        text: `${sentence(check.violation.message)} (${check.violation.rule}) That does not make it harmless: its author may complete it, or it may become valid later.`,
        grave: true,
      },
    (!signers || signers.length > 0) &&
      released && {
        title: 'Your signature may release funds to others',
        text: 'It takes money out of a script, such as a shared wallet, a listing or a vesting contract, and not all of it comes to you. If that money is yours, you lose it, although your balance does not show it.',
        grave: true,
      },
    certificates.some(({ terms }) => terms?.owner && !terms.paid) && {
      title: 'Your rewards would go to someone else',
      text: 'It makes you an owner of a pool. What an owner’s stake earns there is paid to the pool’s reward address, which is not yours.',
      grave: true,
    },
    certificates.some(({ terms, deposit }) => terms?.paid && BigInt(deposit) > 0n) && {
      title: 'The deposit is yours only if the pool is',
      text: 'It returns to the pool’s reward address, which is yours now. Whoever holds the pool’s cold key can change that address, and take the deposit.',
      grave: true,
    },
    check.forfeited !== '0' && {
      title: 'You would lose deposits to the treasury',
      text: `It deregisters your stake key, to which ${adaText(BigInt(check.forfeited))} ada in deposits for a pool or a proposal are still to return. If the key is not registered on that day, the treasury keeps them.`,
      grave: true,
    },
    check.frozen.length > 0 && {
      title: 'It uses an output that you froze',
      text: 'No site is told of frozen outputs, but anyone can find them in the chain. Go on only if you mean to give this one up.',
      grave: true,
    },
    outputs.some(({ resembles }) => resembles) && {
      title: 'It pays an address that only looks like one you know',
      text: 'Its two ends match those of a contact, of an address that you have paid, or of one of your own. Thieves make such addresses. The one that you know is shown beside it.',
      grave: true,
    },
    pays('lookalike') && {
      title: 'It pays an address that only looks like yours',
      text: 'The address has your stake key, so explorers may list it as yours. Only someone else can spend from it.',
    },
    pays('otherStake') && {
      title: 'Some of your money would stop staking for you',
      text: 'It goes to an address with your payment key, but without your stake key. You can still spend it.',
    },
    signers?.some(({ forScript }) => forScript) && {
      title: 'You would sign for a script',
      text: 'Your key helps to unlock funds, or to act, for a native script. What that script holds is not counted as this account’s.',
    },
  ];
  return cautions.filter((caution) => !!caution);
}

export const isGrave = (review: Reviewed) => cautionsOf(review).some(({ grave }) => grave);

/** Each caution once, with the numbers of the transactions that it is about, counted from 1. */
export function cautionsAmong(reviews: Reviewed[]): (Caution & { numbers: number[] })[] {
  const byTitle = new Map<string, Caution & { numbers: number[] }>();
  for (const [index, review] of reviews.entries()) {
    for (const caution of cautionsOf(review)) {
      if (!byTitle.has(caution.title)) byTitle.set(caution.title, { ...caution, numbers: [] });
      byTitle.get(caution.title)!.numbers.push(index + 1);
    }
  }
  return [...byTitle.values()];
}
