// Reading cardano-cli's text envelope.
import { expect, test } from 'vitest';
import { readSigningFiles } from '../../workers/wallet/spending/file.ts';

const read = (fields) => readSigningFiles([new Blob([JSON.stringify(fields)])]);

test.each(['Tx ConwayEra', 'Witnessed Tx BabbageEra', 'Unwitnessed Tx ConwayEra'])('%s is read', async (type) => {
  expect(await read({ type, description: '', cborHex: '84A0' })).toBe('84a0');
});

test.each([
  [{ type: 'PaymentSigningKeyShelley_ed25519', cborHex: '5820' }],
  [{ type: ['Tx ConwayEra'], cborHex: '8400' }],
  [{ type: 'Tx ConwayEra', cborHex: 8400 }],
  [{ type: 'Tx ConwayEra', cborHex: '840' }],
  [null],
])('%j is refused', async (fields) => {
  await expect(read(fields)).rejects.toThrow(/^This is not a transaction in cardano-cli's format\.$/);
});

test('a file that is too large, or cannot be read, is not blamed on its format', async () => {
  await expect(read({ type: 'Tx ConwayEra', cborHex: '00'.repeat(2 ** 17) })).rejects.toThrow('too large');
  const moved = Object.assign(new Blob([]), { text: () => Promise.reject(new Error('It was moved')) });
  await expect(readSigningFiles([moved])).rejects.toThrow('cannot be read: It was moved');
});

test('a witness is refused without its transaction', async () => {
  await expect(read({ type: 'TxWitness ConwayEra', cborHex: '8200' })).rejects.toThrow('holds only a signature');
});
