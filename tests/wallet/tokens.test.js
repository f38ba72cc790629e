import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { fingerprint, tokenName } from '../../workers/wallet/tokens/asset-name';
import { describeWithData, unpack } from '../support/data.js';

describe('token names', () => {
  const hexOf = (text) => Buffer.from(text).toString('hex');

  test.each(['HOSKY', '<img src=x>', '=1+1', 'two words', 'żółw', '鷓鴣', '🐦', 'חוגלה'])('%s is text', (name) => {
    expect(tokenName(hexOf(name))).toEqual({ name, spelling: 'text' });
  });

  test.each([
    ['bytes that are not UTF-8', 'fffe'],
    ['a cut character', 'e29c'],
    ['an overlong slash', 'c0af'],
    ['a CIP-67 label with a wrong checksum', `000de150${hexOf('Ape')}`],
    ['a CIP-67 label before bytes', '000de140fffe'],
    ['a CIP-67 label alone', '000de140'],
    ['a line break', hexOf('a\nb')],
    ['a direction override', hexOf('\u202eADA')],
    ['a byte order mark', hexOf('\ufeffMIN')],
    ['a zero-width space', hexOf('MI\u200bN')],
    ['a blank letter', hexOf('MIN\u3164')],
    ['a no-break space', hexOf('a\u00a0b')],
    ['a final space', hexOf('MIN ')],
    ['a mark that would sit on the quantity', hexOf('\u0336x')],
  ])('%s makes it hex', (_, hex) => {
    expect(tokenName(hex)).toEqual({ name: hex, spelling: 'hex' });
  });

  // The prefixes that CIP-68 gives for its four classes.
  test.each([
    ['000643b0', 100],
    ['000de140', 222],
    ['0014df10', 333],
    ['001bc280', 444],
  ])('the prefix %s is the label %i', (prefix, label) => {
    expect(tokenName(prefix + hexOf('Ape'))).toEqual({ name: 'Ape', spelling: 'text', label });
  });
});

describeWithData('fingerprints', () => {
  test('are those of CIP-14', () => {
    const text = readFileSync(join(unpack('wallet/cip-vectors.tar.zst'), 'CIP-0014.md'), 'utf8');
    const vectors = parse(text.match(/```yaml([^`]*)```/)[1], { schema: 'failsafe' });
    expect(vectors).toHaveLength(8);
    for (const vector of vectors) {
      expect(fingerprint(`${vector.policy_id}.${vector.asset_name}`)).toBe(vector.asset_fingerprint);
    }
  });
});
