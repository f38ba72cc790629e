// A transaction's outputs and tokens, as the maker's library takes them.
import {
  DatumType,
  TxOutputDestinationType,
  TxOutputFormat,
  type AssetGroup,
  type Datum,
  type TxOutput,
  type TxOutputDestination,
} from '@cardano-foundation/ledgerjs-hw-app-cardano';
import { hex } from '@scure/base';
import type { Tagged } from 'cborg';
import { badForm, type Integer } from './body';
import { ownAddress, type Keys } from './keys';

export type Tokens = Map<Uint8Array, Map<Uint8Array, Integer>>;
type Value = Integer | [Integer, Tokens];
export type Output = [address: Uint8Array, value: Value, datumHash?: Uint8Array] | Map<number, unknown>;

export const addressOf = (output: Output) => (output instanceof Map ? output.get(0) : output[0]) as Uint8Array;

export function tokensOf(tokens: Tokens): AssetGroup[] {
  if (tokens.size === 0) throw badForm('an output has an empty list of tokens');
  return [...tokens].map(([policy, names]) => ({
    policyIdHex: hex.encode(policy),
    tokens: [...names].map(([name, quantity]) => ({ assetNameHex: hex.encode(name), amount: String(quantity) })),
  }));
}

/** Only an address that is wholly ours goes by its path. The device shows every other one to the user. */
function destinationOf(address: Uint8Array, keys: Keys): TxOutputDestination {
  const own = ownAddress(address, keys);
  return own && 'stakingPath' in own.params
    ? { type: TxOutputDestinationType.DEVICE_OWNED, params: own }
    : { type: TxOutputDestinationType.THIRD_PARTY, params: { addressHex: hex.encode(address) } };
}

const embeddedHex = (item: Tagged) => hex.encode(item.value as Uint8Array);

const datumOf = (datum: [0, Uint8Array] | [1, Tagged]): Datum =>
  datum[0] === 0
    ? { type: DatumType.HASH, datumHashHex: hex.encode(datum[1]) }
    : { type: DatumType.INLINE, datumHex: embeddedHex(datum[1]) };

export function outputOf(output: Output, keys: Keys): TxOutput {
  const value = (output instanceof Map ? output.get(1) : output[1]) as Value;
  const common = {
    destination: destinationOf(addressOf(output), keys),
    ...(Array.isArray(value)
      ? { amount: String(value[0]), tokenBundle: tokensOf(value[1]) }
      : { amount: String(value) }),
  };
  if (!(output instanceof Map)) {
    return { ...common, format: TxOutputFormat.ARRAY_LEGACY, datumHashHex: output[2] && hex.encode(output[2]) };
  }
  const [datum, script] = [
    output.get(2) as Parameters<typeof datumOf>[0] | undefined,
    output.get(3) as Tagged | undefined,
  ];
  return {
    ...common,
    format: TxOutputFormat.MAP_BABBAGE,
    datum: datum && datumOf(datum),
    referenceScriptHex: script && embeddedHex(script),
  };
}
