// Links that ask for a delegation: to pools (CIP-13) or to a DRep (CIP-162).
import { PerdixError } from '../base/errors';
import { readDRepId, readPoolId } from './delegate-ids';
import { DELEGATION_LINK, prefixOf, tidy } from './pasted';

export type DelegationLink =
  /** A link may share a stake among several pools. An account has only one, so the proportions are left out. */
  { pools: ({ id: string } | { ticker: string })[]; drep?: never } | { drep: string; pools?: never };

const STANDING_VOTES = new Map([
  ['always_abstain', 'alwaysAbstain'],
  ['always_no_confidence', 'alwaysNoConfidence'],
]);

function refuse(message: string): never {
  throw new PerdixError('input', message);
}

function poolNamed([name, proportion]: [string, string]) {
  if (!/^\d*(\.\d*)?$/.test(proportion)) refuse('This link gives a pool a share that is not a number.');
  // The standard has ids in hex only, but links in Bech32 are about too.
  const isId = /^[\da-f]{20,}$/i.test(name) || (name.length > 20 && prefixOf(name) === 'pool');
  if (isId) return { id: readPoolId(name).id };
  return /^.{3,5}$/u.test(name)
    ? { ticker: name.toUpperCase() }
    : refuse('This link names neither a pool id nor a ticker.');
}

/** Undefined if the text is no such link. Fails with the kind `input` if it is a malformed one. */
export function readDelegationLink(text: string): DelegationLink | undefined {
  const [, authority, rest = ''] = DELEGATION_LINK.exec(tidy(text)) ?? [];
  if (!authority) return undefined;
  if (authority.toLowerCase() === 'drep') {
    const id = rest.replace(/^[/?]|\/$/g, '');
    return { drep: readDRepId(STANDING_VOTES.get(id.toLowerCase()) ?? id).id };
  }
  const pools = [...new URLSearchParams(rest.replace(/^\//, ''))].map(poolNamed);
  if (pools.length === 0) refuse('This link names no pool.');
  if (new Set(pools.map((pool) => JSON.stringify(pool))).size < pools.length) refuse('This link names a pool twice.');
  return { pools };
}
