// What an account's spending accepts (../spending-api.ts).
import * as v from 'valibot';
import { partsOf } from '../address';
import type { Intent, Payment, Spending, Unlock } from '../spending-api';
import { isHandle } from '../tokens/handles';
import { MAX_QUANTITY } from '../typed-amount';
import { PLACE } from './places';
import { rejects, type Inputs } from '../../base/check-inputs';
import { CHECK_OPTIONS } from '../../protocol/queries';
import type { Anchor } from '../../protocol/types';
import { SOURCES } from '../../client/inputs';
import {
  anyObject,
  duration,
  fields,
  flag,
  hexText,
  list,
  oneOf,
  optional,
  partOf,
  text,
  where,
} from '../../base/input-schema';
import { callback, type Schema } from '../../base/input-schema';

const DIGITS = 'must be a whole number, written as a string of digits';
const amount = v.pipe(
  v.string(DIGITS),
  v.regex(/^\d{1,24}$/, DIGITS),
  v.transform((digits) => String(BigInt(digits))),
);

const TOKEN = /^[\da-f]{56}\.([\da-f]{2}){0,32}$/;
const ASSETS = v.pipe(
  where(
    anyObject('must be an object of quantities by token'),
    (assets) => Object.keys(assets).every((token) => TOKEN.test(token)),
    'must name each token as policyHex.nameHex, in lower case',
  ),
  v.record(v.string(), amount),
);

/** An address that cannot be read passes here, to be refused by the reader, which says what is wrong with it. */
function saysHowMuch({ address, lovelace, assets = {} }: Payment): boolean {
  if (lovelace !== undefined || Object.values(assets).some((quantity) => quantity !== '0')) return true;
  if (isHandle(address)) return false;
  const link = partsOf(address);
  return link.address === undefined || link.lovelace !== undefined;
}

/** An amount of null is refused, and not taken for none. */
const PAYMENT = where(
  fields<Payment>({
    address: text,
    lovelace: v.optional(where(amount, (sum) => BigInt(sum) <= MAX_QUANTITY, 'is more than all the ada there is')),
    assets: v.optional(ASSETS),
  }),
  saysHowMuch,
  'must have "lovelace", "assets" or both',
);

const PLACES = list(
  v.pipe(
    text,
    v.trim(),
    v.toLowerCase(),
    v.regex(PLACE, 'must be an output, written as its transaction’s id, # and its index'),
  ),
);

const anchor = optional(fields<Anchor>({ url: text, hash: text }));

const INTENT = fields<Intent>({
  payments: optional(list(PAYMENT)),
  everythingTo: v.optional(text),
  inputs: optional(where(PLACES, (places) => places.length > 0, 'must name at least one output')),
  collateral: optional(flag),
  message: optional(text),
  metadata: optional(text),
  pool: optional(text),
  drep: optional(text),
  withdraw: optional(flag),
  deregister: optional(flag),
  asDRep: optional(fields<NonNullable<Intent['asDRep']>>({ change: oneOf('register', 'update', 'retire'), anchor })),
  vote: optional(fields<NonNullable<Intent['vote']>>({ action: text, choice: oneOf('yes', 'no', 'abstain'), anchor })),
  lifetimeMs: optional(duration),
  again: optional(flag),
});

export const UNLOCK = v.union([text, callback], 'must be a string, or for a Ledger a function') as Schema<Unlock>;

export const SPENDING_INPUTS: Inputs<Spending> = {
  draft: rejects(['intent', INTENT]),
  sign: rejects(['draft', partOf({ cbor: hexText })], ['password', UNLOCK]),
  check: rejects(['cbor', text], ['options', optional(fields(CHECK_OPTIONS))]),
  send: rejects(
    ['cbor', text],
    ['options', fields({ ...SOURCES, evenIfStale: optional(flag), again: optional(flag) })],
  ),
  save: rejects(['cbor', text], ['options', optional(fields({ again: optional(flag) }))]),
  setFrozen: rejects(['outputs', PLACES], ['frozen', flag]),
  forget: rejects(['id', text]),
};
