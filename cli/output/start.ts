// The snapshot from which a store began, and what its proof has found, for people.
import type { Start, StartReport } from '../../workers/protocol';
import { number } from './text';

export function describeStart({ slot, state, provenToSlot, voucher }: Start): string {
  const states = {
    provisional: `provisional, with the proof at slot ${number(provenToSlot)}`,
    proven: 'proven from genesis',
    disproven: 'disproven and dropped',
  };
  return `a snapshot at slot ${number(slot)}, from ${voucher.name}: ${states[state]}`;
}

function describePart({ part, count, first }: StartReport['parts'][number]): string {
  const entries = first.flatMap(({ key, claimed, actual }) => [
    ...(key ? [`  ${key}`] : []),
    `    in the snapshot: ${claimed ?? 'no such entry'}`,
    `    on the chain:    ${actual ?? 'no such entry'}`,
  ]);
  const rest = count > first.length ? [`  and ${number(count - first.length)} more`] : [];
  return [`${part}: ${number(count)} ${count === 1 ? 'entry differs' : 'entries differ'}`, ...entries, ...rest].join(
    '\n',
  );
}

export function describeDisproof({ summary, parts }: StartReport): string {
  const head = `${summary}\nThe store now holds only what was checked from genesis.`;
  return [head, ...parts.map(describePart)].join('\n\n');
}
