// The library's plain functions, each behind the schemas of its inputs.
import * as v from 'valibot';
import { checked, rejects, throws, type SignatureOf } from '../base/check-inputs';
import { fields, flag, hexText, list, memberOf, optional, partOf, text, time, whole } from '../base/input-schema';
import type { Start } from '../protocol/types';
import { ACCOUNT, ROW_KIND } from '../wallet/inputs';
import { UNLOCK } from '../wallet/spending/inputs';
import type { Wallets } from '../wallet/wallet-api';
import * as signing from '../dapp/add-signatures';
import * as phrases from '../vault/phrase';
import * as addresses from '../wallet/address';
import * as formats from '../wallet/export/formats';
import type { ExportOptions } from '../wallet/export/options';
import * as provisional from '../client/provisional';
import * as tokenWording from '../wallet/tokens/wording';
import { MOST_DECIMALS } from '../wallet/tokens/claims';
import * as amounts from '../wallet/typed-amount';
import * as warnings from '../client/warnings';

export const readPhrase: typeof phrases.readPhrase = checked(phrases.readPhrase, throws(['phrase', text]));

export const readAddress: typeof addresses.readAddress = checked(
  addresses.readAddress,
  throws(['address', text], ['network', partOf({ networkId: whole(0, 15), magic: whole(0) })]),
);

const DECIMALS = v.nullable(whole(0, MOST_DECIMALS));
const QUANTITY = v.union([v.bigint(), v.pipe(v.string(), v.regex(/^-?\d+$/))], 'must be a string of digits');

/** The decimals cannot be left out, since the text would then be read in another unit without a word. */
export const readQuantity: (text: string, decimals: number | null) => string = checked(
  (typed: string, decimals: number | null) => amounts.readQuantity(typed, decimals),
  throws(['text', text], ['decimals', DECIMALS]),
);

export const formatTokens: typeof tokenWording.formatTokens = checked(
  tokenWording.formatTokens,
  throws(['quantity', QUANTITY], ['token', partOf({ decimals: DECIMALS })], ['signed', optional(flag)]),
);

const WALLETS = v.custom<Wallets>((given) => 'vault' in Object(given), 'must be what openWallets gives');

export const addSignatures: typeof signing.addSignatures = checked(
  signing.addSignatures,
  rejects(['wallets', WALLETS], ['account', ACCOUNT], ['cbor', hexText], ['password', UNLOCK]),
);

const count = v.number('must be a number');

export const chainWarnings: typeof warnings.chainWarnings = checked(
  warnings.chainWarnings,
  throws(
    ['status', partOf({ tipTime: v.nullable(time), density: fields({ blocks: count, expected: count }) })],
    ['now', optional(time)],
  ),
);

const state = memberOf<Start['state']>({ provisional: true, proven: true, disproven: true });
const kind = memberOf<Start['voucher']['kind']>({ file: true, node: true, url: true, mirror: true, mithril: true });
const voucher = partOf<Start['voucher']>({ kind, name: text, digestGiven: flag });

export const provisionalNote: typeof provisional.provisionalNote = checked(
  provisional.provisionalNote,
  throws(['start', optional(partOf<Pick<Start, 'state' | 'voucher'>>({ state, voucher }))]),
);

const EXPORT_OPTIONS = fields<ExportOptions>({
  from: optional(time),
  to: optional(time),
  firstDay: optional(text),
  lastDay: optional(text),
  timeZone: optional(text),
  text: optional(text),
  kinds: optional(list(ROW_KIND)),
});

const EXPORT: SignatureOf<typeof formats.exportCsv> = throws(
  ['account', ACCOUNT],
  ['options', optional(EXPORT_OPTIONS)],
);

export const exportCsv: typeof formats.exportCsv = checked(formats.exportCsv, EXPORT);
export const exportKoinly: typeof formats.exportKoinly = checked(formats.exportKoinly, EXPORT);
export const exportJson: typeof formats.exportJson = checked(formats.exportJson, EXPORT);

const FORMAT = memberOf<formats.ExportFormat>({ csv: true, koinly: true, json: true });

export const exportInPieces: typeof formats.exportInPieces = checked(
  formats.exportInPieces,
  throws(['account', ACCOUNT], ['format', FORMAT], ['options', optional(EXPORT_OPTIONS)]),
);
