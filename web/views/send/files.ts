import type { Era } from '../../../workers/protocol';
import { transactionFile, type Signed } from '../../../workers/wallet';
import { download } from '../../lib/download';

/** Under the endings that cardano-cli's users know. */
export function saveTransaction(id: string, file: string, ending: 'signed' | 'raw' | 'witness' = 'signed'): void {
  download(`transaction-${id.slice(0, 12)}.${ending}`, file);
}

export const saveSent = ({ id, cbor }: Signed, era: Era) => saveTransaction(id, transactionFile(cbor, era));
