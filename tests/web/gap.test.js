import { expect, test } from 'vitest';
import { parseGap } from '../../web/lib/gap';

test('a gap is typed in digits alone', () => {
  expect(parseGap(' 1000 ')).toBe(1000);
  for (const text of ['1.000', '1,000', '1e3', '0x14', '-5', '20.0']) expect(() => parseGap(text)).toThrow(`“${text}”`);
  expect(() => parseGap(' ')).toThrow('Enter a gap');
  for (const text of ['0', '100001']) expect(() => parseGap(text)).toThrow('from 1 to 100000');
});
