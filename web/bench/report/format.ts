// Figures and facts in words, for the report and the terminal.
import type { Column, Results } from '../results';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

export const escape = (text: string) => text.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);

/** Three significant digits, but every digit before the point. */
export function showNumber(value: number): string {
  const whole = Number.isInteger(value) || Math.abs(value) >= 100;
  const digits = whole ? { maximumFractionDigits: 0 } : { minimumSignificantDigits: 3, maximumSignificantDigits: 3 };
  return value.toLocaleString('en-US', digits);
}

export const showAmount = (value: number, unit: string) =>
  showNumber(value) + (['', '%', '×'].includes(unit) ? unit : ` ${unit}`);

export const columnTitle = ({ label, unit }: Column) => (unit ? `${label}, ${unit}` : label);

export function describeChain({ name, kind, blocks, rawSize }: Results['chain']): string {
  const size = `${showNumber(blocks)} blocks, ${showAmount(rawSize / 1e6, 'MB')}`;
  return kind === 'forged'
    ? `No real chain was at hand, so this is a forged one: ${size}.`
    : `The chain is ${name}: ${size}.`;
}

export const describeYardstick = (library: Results['yardstick']['library']) =>
  library === 'sodium-native'
    ? 'A verify-time is one Ed25519 verification in native libsodium, which the server measures before each sample.'
    : 'The server measures no yardstick, so a verify-time here is one Ed25519 verification in libsodium.js, which ' +
      'is slower than the native one that the targets are set in.';

export function describeRun({ machine, runs, yardstick, commit, date }: Results): string {
  return [
    `${machine.processor}, ${machine.cores} cores`,
    machine.browser,
    `yardstick ${showAmount(yardstick.microseconds.median, 'µs')}`,
    runs === 1 ? 'one run' : `medians of ${runs}`,
    commit && `commit ${commit}`,
    `${date.slice(0, 16).replace('T', ' ')} UTC`,
  ]
    .filter(Boolean)
    .join(' · ');
}
