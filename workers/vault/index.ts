// Secret keys. Code outside workers/ imports this folder only through this file.
export { masterKey } from './master-key';
export { checkPassword, MIN_PASSWORD_LENGTH } from './password';
export { readDaedalusPhrase } from './daedalus-phrase';
export { mayBeDaedalus, readPhraseInAnyLanguage } from './languages';
export { PAPER_WALLET, typedWords } from './phrase';
export { ENGLISH } from './word-list';
export type { Derivation, Secret, Vault } from './vault-api';
