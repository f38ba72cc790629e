// What the page calls networks and levels, said once so that every screen makes the same claims.
import type { NetworkName, Validation } from '../../workers/types';

export const NETWORKS: Record<NetworkName | 'private', { title: string; summary: string }> = {
  mainnet: { title: 'Mainnet', summary: 'Real ada. Needs over 60 GB of disk.' },
  preprod: { title: 'Preprod', summary: 'A test network like mainnet.' },
  preview: { title: 'Preview', summary: 'A test network for what is coming.' },
  private: { title: 'Private', summary: 'Your own, from its config.json.' },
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
      'transactions it relies on the majority of stake that built on them. You can raise it to full later.',
    checked:
      'Block headers, spending and stake were checked. The transactions’ own signatures, scripts and other rules ' +
      'were not: a majority of the block makers has built on them.',
  },
};
