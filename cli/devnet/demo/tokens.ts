// The demo's tokens that have metadata: a currency with decimals, NFTs with pictures, and handles.
import { toHex, type Key } from '../keys';
import { ADA, type Order, type Output } from '../transaction';
import { ACORN_PICTURE, FEATHER_PICTURE, handlePicture, PARTRIDGE_PICTURE, PEAR_PICTURE } from './pictures';

/** As they begin a token's name (CIP-67). */
const LABELS = { reference: '000643b0', nft: '000de140', fungible: '0014df10' };
const NFT_METADATA = 721;

const LONGEST_STRING = 64;

/** Gives an output of the demo wallet, or of anyone else, its address. */
export type To = (lovelace: bigint, tokens: Output['tokens']) => Output;

const hexOf = (text: string) => toHex(Buffer.from(text));

/** The ledger takes no longer string, so a longer text is a list. It must be ASCII. */
const inPieces = (text: string) =>
  text.length <= LONGEST_STRING ? text : text.match(new RegExp(`.{1,${LONGEST_STRING}}`, 'g'))!;

function asData(value: string | number): unknown {
  if (typeof value === 'number') return value;
  const pieces = inPieces(value);
  return typeof pieces === 'string' ? Buffer.from(pieces) : pieces.map((piece) => Buffer.from(piece));
}

/** CIP-68: the user token goes to `to`, and the reference token stays with the issuer, beside its datum. */
function withDatum(
  by: Key,
  to: To,
  name: string,
  quantity: bigint,
  properties: Record<string, string | number>,
): Order {
  const user = { [by.policy + (quantity === 1n ? LABELS.nft : LABELS.fungible) + hexOf(name)]: quantity };
  const reference = { [by.policy + LABELS.reference + hexOf(name)]: 1n };
  const metadata = new Map(Object.entries(properties).map(([key, value]) => [Buffer.from(key), asData(value)]));
  const datum = [metadata, 1, 0];
  return {
    payments: [to(2n * ADA, user), { address: by.address(), lovelace: 15n * ADA, tokens: reference, datum }],
    mint: { by, tokens: { ...user, ...reference } },
  };
}

export const honey = (by: Key, to: To): Order => ({
  ...withDatum(by, to, 'Honey', 250_000_000n, { name: 'Hedgerow Honey', ticker: 'HONEY', decimals: 6 }),
  message: ['250 jars, from the first hive'],
});

const feather = (by: Key, to: To): Order =>
  withDatum(by, to, 'Feather', 1n, { name: 'Flank feather', image: FEATHER_PICTURE, Found: 'In the stubble' });

/** The policy of `by` must be the one that the wallet is told of: `DEMO_HANDLE_POLICY`. */
export const handle = (by: Key, to: To, name: string): Order =>
  withDatum(by, to, name, 1n, { name: `$${name}`, image: handlePicture(name) });

const PRINTS = {
  'Grey partridge no. 7': {
    image: PARTRIDGE_PICTURE,
    description: 'Perdix perdix at dusk, drawn wholly in the chain.',
    attributes: { Season: 'Autumn', Edition: '7 of 12' },
  },
  'Pear no. 2': { image: PEAR_PICTURE, attributes: { Season: 'Late summer' } },
  'Oak no. 5': { image: ACORN_PICTURE, attributes: { Season: 'Autumn' } },
};

/** The prints are described as CIP-25 says, and the feather as CIP-68 does. */
export function prints(by: Key, to: To): Order {
  const { payments = [], mint } = feather(by, to);
  const tokens = Object.fromEntries(Object.keys(PRINTS).map((name) => [by.policy + hexOf(name), 1n]));
  const described = Object.entries(PRINTS).map(([name, print]) => [
    name,
    { name, ...print, image: inPieces(print.image) },
  ]);
  return {
    payments: [to(2n * ADA, tokens), ...payments],
    mint: { by, tokens: { ...tokens, ...mint?.tokens } },
    message: ['A print for a friend of the museum'],
    metadata: new Map([[NFT_METADATA, { [by.policy]: Object.fromEntries(described) }]]),
  };
}
