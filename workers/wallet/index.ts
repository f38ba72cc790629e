// Wallets, their accounts, and spending. Code outside workers/ imports this folder only through this file.
export { formatAda, LOVELACE_PER_ADA } from './ada';
export { parseAddress, parseAddressOrHex, partsOf, readAddress, type Address, type Credential } from './address';
export { checkBackupSize, MAX_BACKUP_BYTES, readEnvelope } from './backup/file';
export { byronPayload } from './byron-address';
export { cborText } from './cbor-text';
export type { DaedalusFunds, Sweep } from './daedalus/daedalus-api';
export { TimeZone } from './days';
export { readDRepId, readPoolId } from './delegate-ids';
export { readDelegationLink, type DelegationLink } from './delegation-link';
export { DEMO_FILE, DEMO_FILE_VERSION, DEMO_HANDLE_POLICY, DEMO_PASSWORD, DEMO_PHRASE } from './demo';
export { EXPORT_FORMATS, exportInPieces, inPieces, type ExportFormat } from './export/formats';
export { jsonLines } from './export/json';
export { exportScopeOf, type ExportOptions } from './export/options';
export { statementOf } from './export/statement';
export { earnedEpoch, tipTime } from './export/values';
export { exportWarnings } from './export/warnings';
export { ACTION_TYPES, DREP_CERTIFICATES, shortActionId, VOTE_ORDERS, VOTES_CAST } from './governance-text';
export { Holdings } from './holdings';
export { checkSignable } from './ledger';
export { messageText } from './message';
export { decodeMetadatum, encodeMetadatum, MAX_DEPTH, type Metadatum, type Pairs } from './metadatum';
export {
  CREDITS,
  KINDS,
  namedFigures,
  phrasesOf,
  roughMovement,
  titleOf,
  TOKENS_IN_A_ROW,
  type Movement,
} from './movement';
export { NOT_A_WALLET } from './not-a-wallet';
export { bech32Text, prefixOf, tidy } from './pasted';
export { rowFilter } from './row-search';
export { transactionEvent } from './rows';
export { walletsIn } from './saved';
export { readSearch, tokenInHex, type Sought } from './search-text';
export { abbreviate, adaParts, counted, formatInteger, formatTime } from './shown';
export { canSign, signerOf } from './signer';
export type { Draft, Intent, Payment, Sent, Signed, Unlock } from './spending-api';
export { refusalOf } from './spending/check';
export { readSigningFiles, transactionFile, witnessFiles } from './spending/file';
export { drepOf, readAnchor } from './spending/governing';
export { messageLines } from './spending/message';
export { leastOutputs, lovelaceIn, paymentOutputs } from './spending/outputs';
export { OVERDUE_BLOCKS } from './spending/schedule';
export { needsDRep } from './spending/staking';
export { fingerprint, tokenName } from './tokens/asset-name';
export { hasLabel } from './tokens/cip68';
export { passesForAda } from './tokens/decide';
export { isHandle } from './tokens/handles';
export type { Nft, NftMetadata, NftPicture, ResolvedHandle, TokenInfo, Tokens, TokenSource } from './tokens/tokens-api';
export {
  cautionsOf,
  formatTokens,
  labelAfterName,
  smallestUnits,
  tokensText,
  tokenTitle,
  unitOf,
  withCautions,
} from './tokens/wording';
export { isAccountKey, readOwner, STANDARD_GAP } from './typed';
export { adaText, MAX_QUANTITY, readAda, readQuantity } from './typed-amount';
export type {
  Account,
  AccountHistory,
  AccountInfo,
  Backup,
  DamagedRecord,
  Finding,
  PendingTransaction,
  RecordTable,
  Restore,
  RestoredBackup,
  Row,
  RowKind,
  RowQuery,
  WalletInfo,
  Wallets,
} from './wallet-api';
export type { Contact } from './contacts';
export { recognise, recogniser, type Recognition } from './recognise';
export { COLLATERAL } from './spending/collateral';
export { placeOf } from './spending/places';
