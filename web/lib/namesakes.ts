import type { DRepName, PoolName } from '../../workers/names';
import { counted } from './format';

/** Why a pool or a DRep may not be the one that its name suggests. */
export function namesakeFlaws(
  named: PoolName | DRepName | undefined,
): { title: string; text: string; grave: boolean }[] {
  if (!named) return [];
  const [label, kind] = 'ticker' in named ? ['ticker', 'pool'] : ['name', 'DRep'];
  const advice = `Compare its id with the one on the website of the ${kind} that you want.`;
  if (named.disguised) {
    const text = `Its ${label} has letters that are invisible, or that only look Latin. That is how one ${kind} imitates another.`;
    return [{ title: 'Look-alike letters', text: `${text} ${advice}`, grave: true }];
  }
  if (named.namesakes === 0) return [];
  const others = named.namesakes === 1 ? `Another ${kind} has` : `${counted(named.namesakes, `other ${kind}`)} have`;
  return [
    { title: `Shared ${label}`, text: `${others} this ${label}, or one that looks like it. ${advice}`, grave: false },
  ];
}
