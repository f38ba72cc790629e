// A transaction's certificates, withdrawals and votes, as the maker's library takes them.
import {
  CertificateType,
  DRepParamsType,
  VoterType,
  type AnchorParams,
  type Certificate,
  type DRepParams,
  type Voter,
  type VoterVotes,
  type Withdrawal,
} from '@cardano-foundation/ledgerjs-hw-app-cardano';
import { hex } from '@scure/base';
import { badForm, type Body, type Integer } from './body';
import { cannotSign } from './failures';
import { credentialOf, type Credential, type Keys, type Use } from './keys';
import { poolOf, type Registration } from './pool';

type Anchor = [url: string, hash: Uint8Array] | null;
export type Votes = Map<Credential, Map<[tx: Uint8Array, index: number], [vote: number, anchor: Anchor]>>;

/** Conway's certificates that register and delegate, or delegate twice, in one. */
const COMBINED = [10, 11, 12, 13];

function anchorOf(anchor: Anchor): AnchorParams | null {
  if (anchor && !/^[!-~]*$/.test(anchor[0])) {
    throw cannotSign('a link in it has a space or a character outside ASCII, which the device cannot show');
  }
  return anchor && { url: anchor[0], hashHex: hex.encode(anchor[1]) };
}

function drepOf([kind, hash]: Credential): DRepParams {
  if (kind === 0) return { type: DRepParamsType.KEY_HASH, keyHashHex: hex.encode(hash) };
  if (kind === 1) return { type: DRepParamsType.SCRIPT_HASH, scriptHashHex: hex.encode(hash) };
  return kind === 2 ? { type: DRepParamsType.ABSTAIN } : { type: DRepParamsType.NO_CONFIDENCE };
}

/** The library's numbers for the types are the ledger's. */
export function certificateOf([type, ...parts]: [CertificateType, ...unknown[]], body: Body, keys: Keys): Certificate {
  const [subject, second, third] = parts;
  const as = (use: Use, item = subject) => credentialOf(item as Credential, use, keys);
  switch (type) {
    case CertificateType.STAKE_REGISTRATION:
    case CertificateType.STAKE_DEREGISTRATION:
      return { type, params: { stakeCredential: as('stake') } };
    case CertificateType.STAKE_REGISTRATION_CONWAY:
    case CertificateType.STAKE_DEREGISTRATION_CONWAY:
      return { type, params: { stakeCredential: as('stake'), deposit: String(second) } };
    case CertificateType.STAKE_DELEGATION:
      return { type, params: { stakeCredential: as('stake'), poolKeyHashHex: hex.encode(second as Uint8Array) } };
    case CertificateType.VOTE_DELEGATION:
      return { type, params: { stakeCredential: as('stake'), dRep: drepOf(second as Credential) } };
    case CertificateType.AUTHORIZE_COMMITTEE_HOT:
      return { type, params: { coldCredential: as('committee'), hotCredential: as('committee', second) } };
    case CertificateType.RESIGN_COMMITTEE_COLD:
      return { type, params: { coldCredential: as('committee'), anchor: anchorOf(second as Anchor) } };
    case CertificateType.DREP_REGISTRATION:
      return {
        type,
        params: { dRepCredential: as('drep'), deposit: String(second), anchor: anchorOf(third as Anchor) },
      };
    case CertificateType.DREP_DEREGISTRATION:
      return { type, params: { dRepCredential: as('drep'), deposit: String(second) } };
    case CertificateType.DREP_UPDATE:
      return { type, params: { dRepCredential: as('drep'), anchor: anchorOf(second as Anchor) } };
    case CertificateType.STAKE_POOL_REGISTRATION:
      return { type, params: poolOf(parts as Registration, body, keys) };
    case CertificateType.STAKE_POOL_RETIREMENT:
      throw cannotSign('it retires a pool, which the device does only with the pool’s own key');
    default:
      if (COMBINED.includes(type)) throw badForm('one of its certificates combines several steps');
      throw cannotSign(`it has a certificate of type ${String(type)}, which is unknown to it`);
  }
}

export function withdrawalOf([address, amount]: [Uint8Array, Integer], keys: Keys): Withdrawal {
  const header = address[0]!;
  if ((header & 0xf) !== keys.network.networkId) throw cannotSign('it withdraws rewards on another network');
  return {
    stakeCredential: credentialOf([(header >> 4) & 1, address.subarray(1)], 'stake', keys),
    amount: String(amount),
  };
}

const OWN_VOTERS = {
  [VoterType.COMMITTEE_KEY_HASH]: ['committee', VoterType.COMMITTEE_KEY_PATH],
  [VoterType.DREP_KEY_HASH]: ['drep', VoterType.DREP_KEY_PATH],
  [VoterType.STAKE_POOL_KEY_HASH]: ['pool', VoterType.STAKE_POOL_KEY_PATH],
} as const;

function voterOf([kind, hash]: Credential, keys: Keys): Voter {
  if (kind === VoterType.COMMITTEE_SCRIPT_HASH || kind === VoterType.DREP_SCRIPT_HASH) {
    return { type: kind, scriptHashHex: hex.encode(hash) };
  }
  const type = kind as keyof typeof OWN_VOTERS;
  const [use, byPath] = OWN_VOTERS[type];
  const keyPath = keys.pathOf(hash, use);
  return keyPath ? { type: byPath, keyPath } : { type, keyHashHex: hex.encode(hash) };
}

export function votesOf(votes: Votes, keys: Keys): VoterVotes[] {
  if (votes.size > 1 || [...votes.values()].some(({ size }) => size !== 1)) {
    throw cannotSign('it has several votes, and the device takes one in each transaction');
  }
  return [...votes].map(([voter, cast]) => ({
    voter: voterOf(voter, keys),
    votes: [...cast].map(([[tx, govActionIndex], [vote, anchor]]) => ({
      govActionId: { txHashHex: hex.encode(tx), govActionIndex },
      votingProcedure: { vote, anchor: anchorOf(anchor) },
    })),
  }));
}
