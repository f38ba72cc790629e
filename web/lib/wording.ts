// What the page calls networks, levels and modes, said once so that every screen makes the same claims.
import type { StorageState } from '../../workers/platform/browser';
import type { Keeping, NetworkName, Validation } from '../../workers/protocol';
import type { Derivation } from '../../workers/vault';

export const NETWORKS: Record<NetworkName | 'private' | 'demo', { title: string; summary: string }> = {
  mainnet: { title: 'Mainnet', summary: 'Real ada.' },
  preprod: { title: 'Preprod', summary: 'A test network like mainnet.' },
  preview: { title: 'Preview', summary: 'A test network for new features.' },
  private: { title: 'Private', summary: 'Your own, from its config.json.' },
  demo: { title: 'Demo', summary: 'Play ada, in a ready-made wallet.' },
};

export const LEVELS: Record<Validation, { title: string; summary: string; checked: string }> = {
  full: {
    title: 'Full',
    summary: 'Checks every block, signature and script since the network began. The slower choice, and the surest.',
    checked: 'Every block, ledger rule, signature and script was checked.',
  },
  consensus: {
    title: 'Consensus',
    summary:
      'Checks who made every block, and that nothing is spent twice. For the signatures and scripts of older ' +
      'transactions it relies on the majority of stake that built on them. An archive can be raised to full later.',
    checked:
      'Block headers, spending and stake were checked. The transactions’ own signatures, scripts and other rules ' +
      'were not: a majority of the block makers has built on them.',
  },
};

export const KEEPINGS: Record<Keeping, { title: string; summary: string }> = {
  archive: {
    title: 'Archive',
    summary: 'Keeps the whole chain, compressed. Any address’s history and any transaction can be looked up.',
  },
  wallet: {
    title: 'Wallets only',
    summary:
      'Checks the same blocks, and then drops the older ones. Keeps every balance, but history only for your ' +
      'wallets. Needs far less disk.',
  },
};

export const DERIVATIONS: Record<Derivation, { title: string; summary: string }> = {
  icarus: { title: 'Icarus', summary: 'Perdix, Lace, Eternl, Yoroi, Daedalus and most others.' },
  ledger: { title: 'Ledger', summary: 'A phrase that a Ledger device made.' },
  trezor: { title: 'Trezor', summary: 'A phrase of 24 words that a Trezor made.' },
};

export const LOCAL_NETWORK_REFUSED =
  'This site has been refused the Local Network Access permission, so the browser keeps it from reaching this computer ' +
  'and its network. Allow that in the site’s settings, to the left of the address bar.';

/** What a browser may do to a site whose storage is not persistent. */
export const evictionRisk = ({ storesApart }: Pick<StorageState, 'storesApart'>) =>
  storesApart
    ? 'When the disk is nearly full, it may delete the chain data. If that frees too little, it may delete your keys and labels too.'
    : 'When the disk is nearly full, it may delete the chain data, and your keys and labels with it.';
