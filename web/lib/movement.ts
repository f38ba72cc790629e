// A row of a history as the page shows it. The wallet and the view of any ID use the same words.
import type { AccountInfo } from '../../workers/wallet/wallet-api';
import type { Viewer } from './route';

export * from '../../workers/wallet/movement';

/** An account, for the views that take any ID. */
export const viewerOf = ({ owner, gap }: AccountInfo): Viewer => ({ id: owner, gap });
