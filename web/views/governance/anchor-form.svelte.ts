// An anchor as it is being typed. It may be left empty.
import { WalletError } from '../../../workers/base';
import type { Anchor } from '../../../workers/protocol';
import { readAnchor } from '../../../workers/wallet';

export class AnchorForm {
  url = $state('');
  hash = $state('');
  errors = $state<Partial<Record<string, string>>>({});

  constructor(anchor?: Anchor | null) {
    if (anchor) [this.url, this.hash] = [anchor.url, anchor.hash];
  }

  /** Null if a field is wrong, and `errors` then says why. */
  read(): { anchor?: Anchor } | null {
    this.errors = {};
    if (`${this.url}${this.hash}`.trim() === '') return {};
    try {
      return { anchor: readAnchor(this) };
    } catch (error) {
      if (!(error instanceof WalletError)) throw error;
      this.errors = { [error.details.field ?? 'url']: error.message };
      return null;
    }
  }
}
