// A transaction's bytes, in the one form that hardware wallets can sign (CIP-21). cborg writes that form by itself: the
// shortest integers, stated lengths, and a map's keys in order.
import { hex } from '@scure/base';
import { encode, Tagged } from 'cborg';
import type { OwnOutput } from '../../protocol/account-types';
import type { Features } from '../../protocol/ledger-types';
import type { Anchor, Assets } from '../../protocol/types';
import type { DRep } from '../delegate-ids';
import { hash256, joinTransaction } from '../../signer/transaction-bytes';
import { MAX_QUANTITY } from '../typed-amount';
import type { Governing } from './governing';
import type { Output } from './outputs';
import type { Staking } from './staking';

export interface Contents {
  features: Features;
  inputs: OwnOutput[];
  outputs: Output[];
  fee: bigint;
  expiresSlot: number;
  staking: Staking | undefined;
  governing?: Governing | undefined;
  metadata: Uint8Array | undefined;
}

// The numbers are those of the ledger's CDDL.
const BODY = { inputs: 0, outputs: 1, fee: 2, expiry: 3, certificates: 4, withdrawals: 5, metadataHash: 7, votes: 19 };
const CERTIFICATE = { babbageRegister: 0, babbageDeregister: 1, pool: 2, register: 7, deregister: 8, drep: 9 };
const DREP = { key: 0, script: 1, alwaysAbstain: 2, alwaysNoConfidence: 3 };
const DREP_CERTIFICATE = { register: 16, retire: 17, update: 18 };
const VOTE = { no: 0, yes: 1, abstain: 2 };
const DREP_KEY_VOTER = 2;
const KEY_CREDENTIAL = 0;
const REWARD_ADDRESS_HEADER = 0xe0;
const SET_TAG = 258;

/** A set is a plain list until Conway, which tags it. */
export const setOf = (items: unknown[], { taggedSets }: Features): unknown =>
  taggedSets ? new Tagged(SET_TAG, items) : items;

export function valueItem({ lovelace, assets }: { lovelace: bigint | string; assets: Assets }): unknown {
  const policies = new Map<string, Map<Uint8Array, bigint>>();
  for (const [asset, amount] of Object.entries(assets)) {
    const [policy = '', name = ''] = asset.split('.');
    // A wallet's outputs together may hold more than a value can say.
    const quantity = BigInt(amount) < MAX_QUANTITY ? BigInt(amount) : MAX_QUANTITY;
    policies.set(policy, (policies.get(policy) ?? new Map()).set(hex.decode(name), quantity));
  }
  if (policies.size === 0) return BigInt(lovelace);
  return [BigInt(lovelace), new Map([...policies].map(([policy, names]) => [hex.decode(policy), names]))];
}

function drepOf({ id, credential }: DRep): unknown[] {
  if (!credential) return [id === 'alwaysAbstain' ? DREP.alwaysAbstain : DREP.alwaysNoConfidence];
  return [credential.script ? DREP.script : DREP.key, hex.decode(credential.hash)];
}

/** One for each step, since CIP-21 forbids Conway's certificates that combine several. */
function certificatesOf({ account, deposit, refund, pool, drep }: Staking, { governance }: Features): unknown[] {
  const key = [KEY_CREDENTIAL, hex.decode(account.stake!.hash)];
  const certificates = [];
  if (deposit !== undefined) {
    certificates.push(governance ? [CERTIFICATE.register, key, deposit] : [CERTIFICATE.babbageRegister, key]);
  }
  if (pool) certificates.push([CERTIFICATE.pool, key, hex.decode(pool)]);
  if (drep) certificates.push([CERTIFICATE.drep, key, drepOf(drep)]);
  if (refund !== undefined) {
    certificates.push(governance ? [CERTIFICATE.deregister, key, refund] : [CERTIFICATE.babbageDeregister, key]);
  }
  return certificates;
}

function withdrawalsOf({ account: { stake, networkId }, withdrawn }: Staking): Map<Uint8Array, bigint> {
  return new Map([[Uint8Array.of(REWARD_ADDRESS_HEADER | networkId, ...hex.decode(stake!.hash)), withdrawn]]);
}

const anchorItem = (anchor: Anchor | undefined) => (anchor ? [anchor.url, hex.decode(anchor.hash)] : null);

function drepCertificatesOf({ key, certificate, deposit, refund }: Governing): unknown[] {
  if (!certificate) return [];
  const anchor = anchorItem(certificate.anchor);
  const terms = { register: [deposit, anchor], update: [anchor], retire: [refund] }[certificate.change];
  return [[DREP_CERTIFICATE[certificate.change], [KEY_CREDENTIAL, hex.decode(key)], ...terms]];
}

function votesOf(key: string, { transaction, index, choice, anchor }: NonNullable<Governing['vote']>): unknown {
  const ballot = new Map([
    [
      [hex.decode(transaction), index],
      [VOTE[choice], anchorItem(anchor)],
    ],
  ]);
  return new Map([[[DREP_KEY_VOTER, hex.decode(key)], ballot]]);
}

/** Without witnesses. */
export function encodeTransaction(contents: Contents): { id: string; bytes: Uint8Array } {
  const { features, staking, governing, metadata } = contents;
  const inputs = contents.inputs.map(({ tx, index }) => [hex.decode(tx), index]);
  const outputs = contents.outputs.map((output) => [output.to.bytes, valueItem(output)]);
  // A DRep must be registered before the stake key can delegate to it.
  const certificates = [
    ...(governing ? drepCertificatesOf(governing) : []),
    ...(staking ? certificatesOf(staking, features) : []),
  ];
  const fields = new Map<number, unknown>([
    [BODY.inputs, setOf(inputs, features)],
    [BODY.outputs, outputs],
    [BODY.fee, contents.fee],
    [BODY.expiry, BigInt(contents.expiresSlot)],
  ]);
  if (certificates.length > 0) fields.set(BODY.certificates, setOf(certificates, features));
  if (staking?.withdrawn) fields.set(BODY.withdrawals, withdrawalsOf(staking));
  if (metadata) fields.set(BODY.metadataHash, hash256(metadata));
  if (governing?.vote) fields.set(BODY.votes, votesOf(governing.key, governing.vote));
  const body = encode(fields);
  return { id: hex.encode(hash256(body)), bytes: joinTransaction(body, encode(new Map()), metadata) };
}
