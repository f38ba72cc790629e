// CIP-68: a token whose name begins with the label 222, 333 or 444 is described by the datum that lies with its
// reference token, which has the same policy and name under the label 100.
import { hex } from '@scure/base';
import { headAt, TAG } from '../../base/raw-cbor';
import type { TokenHolder } from '../../protocol/types';
import { claimsOf } from './claims';
import { entriesIn, integerIn, listIn, propertiesIn, textIn, type Item, type Properties } from './properties';
import type { TokenSetting } from './tokens-api';

/** As they begin a name (CIP-67). */
export const LABELS = {
  virtualHandle: '00000000',
  reference: '000643b0',
  nft: '000de140',
  fungible: '0014df10',
  richFungible: '001bc280',
};

const [NAME_START, LABEL_END] = [57, 65];
const FIRST_CONSTRUCTOR = 121n;

export const hasLabel = (asset: string, ...kinds: (keyof typeof LABELS)[]) =>
  kinds.some((kind) => asset.startsWith(LABELS[kind], NAME_START));

export const referenceOf = (asset: string) => asset.slice(0, NAME_START) + LABELS.reference + asset.slice(LABEL_END);

/** Whether the chain has more than one of a token that must be unique. */
export const isAmbiguous = (holders: TokenHolder[]) => holders.length > 1 || holders.some((it) => it.quantity !== '1');

/** The metadata, the version and the extra data. None if the datum has another shape. */
export function datumFields(datum: string): Item[] {
  const bytes = hex.decode(datum);
  const { major, argument, end } = headAt(bytes, 0);
  return major === TAG && argument === FIRST_CONSTRUCTOR ? listIn(bytes.subarray(end)) : [];
}

const valueAt = (map: Item, key: string) => entriesIn(map).find(([name]) => hex.encode(name) === key)?.[1];

/** From version 4 on, one datum may describe several tokens, by policy and name under the key "721". */
export function datumProperties(asset: string, datum: string): Properties {
  const properties = propertiesIn(datumFields(datum)[0]);
  if (!properties.has('721')) return properties;
  const names = valueAt(properties.get('721'), asset.slice(0, NAME_START - 1));
  return propertiesIn(valueAt(names, asset.slice(LABEL_END)));
}

/** `holders` are those of its reference token. */
export function datumClaims(asset: string, holders: TokenHolder[]): TokenSetting {
  const datum = holders[0]?.datum;
  if (datum === undefined || isAmbiguous(holders)) return {};
  const properties = datumProperties(asset, datum);
  return claimsOf({
    name: textIn(properties.get('name')),
    ticker: textIn(properties.get('ticker')),
    decimals: integerIn(properties.get('decimals')),
  });
}
