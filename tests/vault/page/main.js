// A page with nothing but the vault.
import { openVault } from '../../../workers/vault/browser';

globalThis.vault = openVault();
