// Names our own keys and addresses to the device by their paths, and everyone else's by their hashes. The device hides
// change only if it can derive the address, and signs a certificate in its plain mode only if it knows the key.
import {
  AddressType,
  CredentialParamsType,
  HARDENED,
  type BIP32Path,
  type CredentialParams,
  type DeviceOwnedAddress,
} from '@cardano-foundation/ledgerjs-hw-app-cardano';
import { hex } from '@scure/base';
import type { KeyPath } from '../../protocol/account-types';
import type { LedgerAccount } from '../ledger-api';

/** Where a key's hash stands. The device takes only certain paths in each place. */
export type Use = 'payment' | 'stake' | 'drep' | 'committee' | 'pool' | 'signer';

export interface Keys {
  network: { networkId: number; protocolMagic: number };
  pathOf(hash: Uint8Array, use: Use): BIP32Path | undefined;
}

const ROLES: Record<Use, number[]> = {
  payment: [0, 1],
  stake: [2],
  drep: [3],
  committee: [],
  pool: [],
  signer: [0, 1, 2, 3],
};

export const accountPath = (purpose: KeyPath['purpose'], account: number): BIP32Path =>
  [purpose, 1815, account].map((step) => HARDENED + step);

export const fullPath = (account: number, { purpose, role, index }: KeyPath): BIP32Path => [
  ...accountPath(purpose, account),
  role,
  index,
];

export const keysOf = (account: LedgerAccount): Keys => ({
  network: { networkId: account.network.networkId, protocolMagic: account.network.magic },
  pathOf(hash, use) {
    const path = account.pathOf(hex.encode(hash));
    return path?.purpose === 1852 && ROLES[use].includes(path.role) ? fullPath(account.index, path) : undefined;
  },
});

/** As the ledger's CDDL has it: 0 and a key's hash, or 1 and a script's. */
export type Credential = [kind: number, hash: Uint8Array];

export function credentialOf([kind, hash]: Credential, use: Use, keys: Keys): CredentialParams {
  if (kind === 1) return { type: CredentialParamsType.SCRIPT_HASH, scriptHashHex: hex.encode(hash) };
  const keyPath = keys.pathOf(hash, use);
  return keyPath
    ? { type: CredentialParamsType.KEY_PATH, keyPath }
    : { type: CredentialParamsType.KEY_HASH, keyHashHex: hex.encode(hash) };
}

/** Undefined unless it is a base, enterprise or stake address on this network whose first key is ours. */
export function ownAddress(address: Uint8Array, keys: Keys): DeviceOwnedAddress | undefined {
  const type: AddressType = address[0]! >> 4;
  const [first, second] = [address.subarray(1, 29), address.subarray(29)];
  const path = keys.pathOf(first, type === AddressType.REWARD_KEY ? 'stake' : 'payment');
  if (!path || (address[0]! & 0xf) !== keys.network.networkId) return undefined;
  switch (type) {
    case AddressType.REWARD_KEY:
      return { type, params: { stakingPath: path } };
    case AddressType.ENTERPRISE_KEY:
      return { type, params: { spendingPath: path } };
    case AddressType.BASE_PAYMENT_KEY_STAKE_SCRIPT:
      return { type, params: { spendingPath: path, stakingScriptHashHex: hex.encode(second) } };
    case AddressType.BASE_PAYMENT_KEY_STAKE_KEY: {
      const stakingPath = keys.pathOf(second, 'stake');
      const stake = stakingPath ? { stakingPath } : { stakingKeyHashHex: hex.encode(second) };
      return { type, params: { spendingPath: path, ...stake } };
    }
    default:
      return undefined;
  }
}
