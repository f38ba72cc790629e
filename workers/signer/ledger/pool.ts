// A pool's registration, as the maker's library takes it. A wallet signs one as an owner who pledges stake.
import {
  PoolKeyType,
  PoolOwnerType,
  PoolRewardAccountType,
  type PoolOwner,
  type PoolRegistrationParams,
  type Relay,
} from '@cardano-foundation/ledgerjs-hw-app-cardano';
import { hex } from '@scure/base';
import type { Tagged } from 'cborg';
import type { Body, Integer } from './body';
import type { Keys } from './keys';

type Port = number | null;
type RelayItem = [0, Port, Uint8Array | null, Uint8Array | null] | [1, Port, string] | [2, string];

export type Registration = [
  operator: Uint8Array,
  vrfKey: Uint8Array,
  pledge: Integer,
  cost: Integer,
  margin: Tagged,
  rewardAccount: Uint8Array,
  owners: unknown,
  relays: RelayItem[],
  metadata: [url: string, hash: Uint8Array] | null,
];

/** The ledger holds the address as four little-endian words. */
const ipv6Text = (bytes: Uint8Array) =>
  hex
    .encode(bytes.map((_, at) => bytes[at ^ 3]!))
    .match(/.{4}/g)!
    .join(':');

function relayOf(relay: RelayItem): Relay {
  if (relay[0] === 2) return { type: 2, params: { dnsName: relay[1] } };
  if (relay[0] === 1) return { type: 1, params: { portNumber: relay[1], dnsName: relay[2] } };
  const [, portNumber, ipv4, ipv6] = relay;
  return { type: 0, params: { portNumber, ipv4: ipv4?.join('.'), ipv6: ipv6 && ipv6Text(ipv6) } };
}

function ownerOf(hash: Uint8Array, keys: Keys): PoolOwner {
  const stakingPath = keys.pathOf(hash, 'stake');
  return stakingPath
    ? { type: PoolOwnerType.DEVICE_OWNED, params: { stakingPath } }
    : { type: PoolOwnerType.THIRD_PARTY, params: { stakingKeyHashHex: hex.encode(hash) } };
}

export function poolOf(registration: Registration, body: Body, keys: Keys): PoolRegistrationParams {
  const [operator, vrfKey, pledge, cost, margin, rewardAccount, owners, relays, metadata] = registration;
  const [numerator, denominator] = margin.value as [Integer, Integer];
  return {
    poolKey: { type: PoolKeyType.THIRD_PARTY, params: { keyHashHex: hex.encode(operator) } },
    vrfKeyHashHex: hex.encode(vrfKey),
    pledge: String(pledge),
    cost: String(cost),
    margin: { numerator: String(numerator), denominator: String(denominator) },
    rewardAccount: { type: PoolRewardAccountType.THIRD_PARTY, params: { rewardAccountHex: hex.encode(rewardAccount) } },
    poolOwners: body.items<Uint8Array>(owners).map((hash) => ownerOf(hash, keys)),
    relays: relays.map(relayOf),
    metadata: metadata && { metadataUrl: metadata[0], metadataHashHex: hex.encode(metadata[1]) },
  };
}
