// What wallets and their accounts accept (wallet-api.ts).
import type { Client } from '../client/client-api';
import type { Account, RecordTable, Restore, RowKind, RowQuery, Wallets } from './wallet-api';
import { rejects, throws, type Inputs } from '../base/check-inputs';
import { gap } from '../protocol/queries';
import {
  callback,
  fields,
  flag,
  limit,
  list,
  memberOf,
  oneOf,
  optional,
  text,
  time,
  whole,
} from '../base/input-schema';
import { answering, anyObject, bytes, type Schema } from '../base/input-schema';
import type { ConnectLedger } from '../signer/ledger-api';
import { UNLOCK } from './spending/inputs';
import { KEY_PATH, keyIndex, SECRET } from '../vault/inputs';

export const CLIENT = answering<Client>('status', 'must be a client from openClient');
export const ACCOUNT = answering<Account>('history', 'must be an account from wallets.account or wallets.view');

const CONNECT = callback as Schema<ConnectLedger>;

const RESTORE = fields<Restore>({
  ...SECRET,
  name: text,
  password: text,
  accounts: optional(list(keyIndex)),
  gap,
  onlyOn: optional(text),
  fresh: optional(flag),
  replace: optional(flag),
  findAccounts: optional(flag),
});

const TABLE = memberOf<RecordTable>({
  wallets: true,
  keys: true,
  labels: true,
  payments: true,
  furthest: true,
  candidates: true,
  frozen: true,
  tokens: true,
  contacts: true,
});

export const WALLETS_INPUTS: Inputs<Wallets> = {
  has: rejects(['id', text]),
  find: rejects(['secret', fields({ phrase: SECRET.phrase, passphrase: SECRET.passphrase })]),
  restore: rejects(['wallet', RESTORE]),
  watch: rejects(['wallet', fields({ name: text, owner: text, gap })]),
  addLedger: rejects(['wallet', fields({ name: text, connect: CONNECT })]),
  showOnLedger: rejects(['account', ACCOUNT], ['address', text], ['connect', CONNECT]),
  rename: rejects(['id', text], ['name', text]),
  changePassword: rejects(['id', text], ['password', text], ['next', text]),
  addAccount: rejects(['id', text], ['password', UNLOCK], ['name', optional(text)]),
  changeAccount: rejects(['id', text], ['index', keyIndex], ['change', fields({ name: optional(text), gap })]),
  removeAccount: rejects(['id', text], ['index', keyIndex]),
  remove: rejects(['id', text]),
  clearDamaged: rejects(['table', TABLE], ['name', text]),
  backup: rejects(['password', text], ['options', optional(fields({ settings: optional(anyObject()) }))]),
  restoreBackup: rejects(['file', bytes], ['password', text]),
  account: rejects(['id', text], ['index', optional(keyIndex)]),
  view: rejects(['owner', text], ['options', optional(fields({ gap }))]),
  subscribe: throws(['listener', callback]),
};

export const ROW_KIND = memberOf<RowKind>({
  received: true,
  sent: true,
  traded: true,
  own: true,
  reward: true,
  withdrawal: true,
  deposit: true,
  refund: true,
  delegation: true,
  vote: true,
  drepUpdate: true,
  mint: true,
  burn: true,
  collateralLost: true,
  opening: true,
});

const PAGE = { offset: optional(whole(0)), limit: optional(limit) };
const role = optional(oneOf(0, 1));

const ROW_QUERY = fields<RowQuery>({
  text: optional(text),
  kinds: optional(list(ROW_KIND)),
  from: optional(time),
  to: optional(time),
  ...PAGE,
});

export const ACCOUNT_INPUTS: Inputs<Account> = {
  rows: throws(['query', optional(ROW_QUERY)]),
  transaction: throws(['id', text]),
  addresses: throws(['query', optional(fields({ role, used: optional(flag), ...PAGE }))]),
  freshAddress: throws(['options', optional(fields({ role, skip: optional(whole(0)) }))]),
  publicKey: throws(['path', KEY_PATH]),
  pathOf: throws(['hash', text]),
  owns: throws(['address', text]),
  setLabel: rejects(['row', text], ['text', text]),
};
