// How version 8 of the Cardano app takes a transaction: a header that counts its parts, and then the parts in one run of
// bytes, in the order of the body's fields. The app writes the body's CBOR from those. Numbers are big-endian.
import {
  CertificateType,
  PoolRewardAccountType,
  TransactionSigningMode as Mode,
  TxAuxiliaryDataType,
  TxOutputDestinationType,
  type BIP32Path,
  type Version,
} from '@cardano-foundation/ledgerjs-hw-app-cardano';
import { serializeAddressParams } from '@cardano-foundation/ledgerjs-hw-app-cardano/dist/interactions/serialization/addressParams.js';
import type * as Parsed from '@cardano-foundation/ledgerjs-hw-app-cardano/dist/types/internal.js';
import { hex } from '@scure/base';
import { tooLarge } from './failures';

/** Bytes in the making. A number is one byte, a string is hex, and null is a part that is left out. */
export type Layout = number | string | Uint8Array | null | Layout[];

function hexOf(layout: Layout): string {
  if (layout === null || typeof layout === 'string') return layout ?? '';
  if (typeof layout === 'number') return integer(1, layout);
  return Array.isArray(layout) ? layout.map(hexOf).join('') : hex.encode(layout);
}

export const bytesOf = (layout: Layout) => hex.decode(hexOf(layout));

/** A negative one is written in two's complement. */
export const integer = (size: number, value: number | string) =>
  BigInt.asUintN(8 * size, BigInt(value))
    .toString(16)
    .padStart(2 * size, '0');

export const flag = (isSet: boolean) => (isSet ? 2 : 1);
export const path = (steps: BIP32Path): Layout => [steps.length, steps.map((step) => integer(4, step))];

/** An address of the device is described as in version 7. */
export const address = (params: Parsed.ParsedAddressParams): Layout =>
  serializeAddressParams(params, { major: 7, minor: 0, flags: {} } as Version);

const u64 = (value: string | null) => value && integer(8, value);
const count = (items: unknown[]) => integer(2, items.length);
const ascii = (text: string) => new TextEncoder().encode(text);
const present = (part: unknown) => flag(part !== null);
const optional = (part: Layout): Layout => [present(part), part];

/** With its length in front, in `size` bytes. */
export function sized(size: number, layout: Layout): Layout {
  const digits = hexOf(layout);
  return [integer(size, digits.length / 2), digits];
}

const CREDENTIAL = { keyHash: 0, scriptHash: 1, path: 2 };

function credential(given: Parsed.ParsedCredential | Parsed.ParsedPoolKey | Parsed.ParsedPoolOwner): Layout {
  if ('path' in given) return [CREDENTIAL.path, path(given.path)];
  if ('scriptHashHex' in given) return [CREDENTIAL.scriptHash, given.scriptHashHex];
  return [CREDENTIAL.keyHash, 'hashHex' in given ? given.hashHex : given.keyHashHex];
}

/** For these three, the library's number for the type is also the app's. */
function party(given: Parsed.ParsedDRep | Parsed.ParsedVoter | Parsed.ParsedRequiredSigner): Layout {
  if ('path' in given) return [given.type, path(given.path)];
  if ('keyPath' in given) return [given.type, path(given.keyPath)];
  if ('keyHashHex' in given) return [given.type, given.keyHashHex];
  if ('scriptHashHex' in given) return [given.type, given.scriptHashHex];
  return [given.type, 'hashHex' in given ? given.hashHex : null];
}

const link = (given: { url: string; hashHex: string } | null): Layout =>
  given && [sized(2, ascii(given.url)), given.hashHex];

const input = ({ txHashHex, outputIndex }: Parsed.ParsedInput): Layout => [txHashHex, integer(4, outputIndex)];

const policy = ({ policyIdHex, tokens }: Parsed.ParsedAssetGroup<string>): Layout => [
  policyIdHex,
  count(tokens),
  tokens.map(({ assetNameHex, amount }) => [sized(1, assetNameHex), u64(amount)]),
];

function output({ destination, amount, format, datum, referenceScriptHex, tokenBundle }: Parsed.ParsedOutput): Layout {
  return sized(2, [
    destination.type === TxOutputDestinationType.THIRD_PARTY
      ? [1, sized(2, destination.addressHex)]
      : [2, address(destination.addressParams)],
    [u64(amount), format, present(datum), present(referenceScriptHex), count(tokenBundle)],
    tokenBundle.map(policy),
    datum && [datum.type, 'datumHex' in datum ? sized(2, datum.datumHex) : datum.datumHashHex],
    referenceScriptHex && sized(2, referenceScriptHex),
  ]);
}

function relay(given: Parsed.ParsedPoolRelay): Layout {
  const port = 'port' in given ? optional(given.port === null ? null : integer(2, given.port)) : null;
  const host =
    'dnsName' in given ? optional(sized(1, ascii(given.dnsName))) : [optional(given.ipv4), optional(given.ipv6)];
  return [given.type, port, host];
}

function pool({ poolKey, margin, rewardAccount, owners, relays, metadata, ...terms }: Parsed.ParsedPoolParams): Layout {
  return sized(2, [
    [credential(poolKey), terms.vrfHashHex],
    [terms.pledge, terms.cost, margin.numerator, margin.denominator].map(u64),
    rewardAccount.type === PoolRewardAccountType.THIRD_PARTY
      ? [CREDENTIAL.keyHash, rewardAccount.rewardAccountHex]
      : [CREDENTIAL.path, path(rewardAccount.path)],
    [count(owners), count(relays), present(metadata)],
    [owners.map(credential), relays.map(relay), link(metadata)],
  ]);
}

/** Without its type. */
function certificate(given: Parsed.ParsedCertificate): Layout {
  switch (given.type) {
    case CertificateType.STAKE_REGISTRATION:
    case CertificateType.STAKE_DEREGISTRATION:
      return credential(given.stakeCredential);
    case CertificateType.STAKE_REGISTRATION_CONWAY:
    case CertificateType.STAKE_DEREGISTRATION_CONWAY:
      return [credential(given.stakeCredential), u64(given.deposit)];
    case CertificateType.STAKE_DELEGATION:
      return [credential(given.stakeCredential), given.poolKeyHashHex];
    case CertificateType.VOTE_DELEGATION:
      return [credential(given.stakeCredential), party(given.dRep)];
    case CertificateType.AUTHORIZE_COMMITTEE_HOT:
      return [credential(given.coldCredential), credential(given.hotCredential)];
    case CertificateType.RESIGN_COMMITTEE_COLD:
      return [credential(given.coldCredential), optional(link(given.anchor))];
    case CertificateType.DREP_REGISTRATION:
      return [credential(given.dRepCredential), u64(given.deposit), optional(link(given.anchor))];
    case CertificateType.DREP_DEREGISTRATION:
      return [credential(given.dRepCredential), u64(given.deposit)];
    case CertificateType.DREP_UPDATE:
      return [credential(given.dRepCredential), optional(link(given.anchor))];
    case CertificateType.STAKE_POOL_REGISTRATION:
      return pool(given.pool);
    case CertificateType.STAKE_POOL_RETIREMENT:
      return [CREDENTIAL.path, path(given.path), u64(given.retirementEpoch)];
  }
}

const ballot = ({ voter, votes }: Parsed.ParsedVoterVotes): Layout => [
  party(voter),
  count(votes),
  votes.map(({ govActionId: { txHashHex, govActionIndex }, votingProcedure: { vote, anchor } }) => [
    [txHashHex, integer(4, govActionIndex)],
    [vote, optional(link(anchor))],
  ]),
];

/** The app's memory for one transaction. */
const MOST_BYTES = 21 * 1024;

export function partsOf(tx: Parsed.ParsedTransaction): Uint8Array {
  const bytes = bytesOf([
    tx.inputs.map(input),
    tx.outputs.map(output),
    u64(tx.fee),
    u64(tx.ttl),
    tx.certificates.map((given) => [given.type, certificate(given)]),
    tx.withdrawals.map(({ amount, stakeCredential }) => [u64(amount), credential(stakeCredential)]),
    u64(tx.validityIntervalStart),
    tx.mint && tx.mint.map(policy),
    tx.scriptDataHashHex,
    tx.collateralInputs.map(input),
    tx.requiredSigners.map(party),
    tx.collateralOutput && output(tx.collateralOutput),
    u64(tx.totalCollateral),
    tx.referenceInputs.map(input),
    tx.votingProcedures.map(ballot),
    u64(tx.treasury),
    u64(tx.donation),
  ]);
  if (bytes.length > MOST_BYTES) throw tooLarge();
  return bytes;
}

const MODES: Record<Mode, number> = {
  [Mode.ORDINARY_TRANSACTION]: 3,
  [Mode.POOL_REGISTRATION_AS_OWNER]: 4,
  [Mode.POOL_REGISTRATION_AS_OPERATOR]: 5,
  [Mode.MULTISIG_TRANSACTION]: 6,
  [Mode.PLUTUS_TRANSACTION]: 7,
};

/** Says that the metadata is given by its hash, which is the only way in which Perdix gives it. */
const BY_HASH = 0;

export function headerOf(request: Parsed.ParsedSigningRequest, parts: Uint8Array): Layout {
  const { tx, options, signingMode, additionalWitnessPaths } = request;
  const metadata = tx.auxiliaryData?.type === TxAuxiliaryDataType.ARBITRARY_HASH ? tx.auxiliaryData : null;
  return [
    integer(8, Number(options.tagCborSets)),
    [tx.network.networkId, integer(4, tx.network.protocolMagic), MODES[signingMode]],
    [count(tx.inputs), count(tx.outputs), present(tx.ttl), count(tx.certificates), count(tx.withdrawals)],
    optional(metadata && [BY_HASH, metadata.hashHex]),
    [present(tx.validityIntervalStart), count(tx.mint ?? []), present(tx.scriptDataHashHex)],
    [count(tx.collateralInputs), count(tx.requiredSigners), flag(tx.includeNetworkId)],
    [present(tx.collateralOutput), present(tx.totalCollateral), count(tx.referenceInputs)],
    [count(tx.votingProcedures), present(tx.treasury), present(tx.donation)],
    [count(additionalWitnessPaths), integer(2, parts.length)],
  ];
}
