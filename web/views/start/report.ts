// The report of a false snapshot, as a file. It names the network and the snapshot, and none of the user's wallets.
import { version } from '../../../package.json';
import type { Status } from '../../../workers/protocol';
import { download } from '../../lib/download';

export function saveReport({ network, start }: Status): void {
  const report = { format: 'perdix-disproof', perdix: version, network, start };
  download(`perdix-false-snapshot-${start?.slot}.json`, `${JSON.stringify(report, null, 2)}\n`, 'application/json');
}
