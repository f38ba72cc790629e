// What the user has said about tokens. There is one record for each network, named by its identity.
import * as v from 'valibot';
import { PerdixError } from '../../base/errors';
import { ASSET } from '../../protocol/queries';
import type { OpenRecords, Records } from '../../records/records';
import { claimsOf, LONGEST_NAME, LONGEST_TICKER, MOST_DECIMALS } from './claims';
import { passesForAda } from './decide';
import type { TokenSetting } from './tokens-api';

export interface SavedTokens {
  version: 1;
  /** By `policyHex.nameHex`. */
  tokens: Record<string, TokenSetting>;
  handlePolicy?: string;
}

const POLICY = /^[\da-f]{56}$/;

/** A backup can bring any text, so a saved setting has the same bounds as a typed one. */
const SETTING = v.pipe(
  v.object({ name: v.optional(v.string()), ticker: v.optional(v.string()), decimals: v.optional(v.number()) }),
  v.check((setting) => Object.entries(claimsOf(setting)).every(([key, value]) => value === Object(setting)[key])),
);

const SAVED = v.object({
  tokens: v.record(ASSET as v.GenericSchema<string>, SETTING),
  handlePolicy: v.optional(v.pipe(v.string(), v.regex(POLICY))),
});

export const tokenSettingsIn = (records: OpenRecords): Records<SavedTokens> => records('tokens', 1, SAVED);

/** Where both have a token, the `present` setting stays. */
export const mergeTokenSettings = (present: SavedTokens | undefined, added: SavedTokens): SavedTokens => ({
  ...added,
  ...present,
  tokens: { ...added.tokens, ...present?.tokens },
});

function refuse(message: string): never {
  throw new PerdixError('input', message);
}

/** Without the fields that are empty. */
export function readSetting(typed: TokenSetting): TokenSetting {
  const { name, ticker, decimals } = claimsOf(typed);
  if (typed.name?.trim() && !name) refuse(`A token’s name is plain text of at most ${LONGEST_NAME} characters.`);
  if (typed.ticker?.trim() && !ticker) refuse(`A ticker is plain text of at most ${LONGEST_TICKER} characters.`);
  if (typed.decimals !== decimals) refuse(`Decimals are a whole number from 0 to ${MOST_DECIMALS}.`);
  if ([name, ticker].some((text) => text && passesForAda(text))) refuse('A token cannot be called like ada.');
  return { ...(name && { name }), ...(ticker && { ticker }), ...(decimals !== undefined && { decimals }) };
}

export function readPolicy(typed: string): string {
  const policy = typed.trim().toLowerCase();
  return POLICY.test(policy) ? policy : refuse('A policy’s id has 56 hex digits.');
}
