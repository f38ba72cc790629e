// When a program syncs, and what it then does. Code outside workers/ imports this folder only through this file.
export { hasLongWork, isAtWork, type FollowerState } from './follower';
export { readHostSettings, USUAL_GATEWAY, type HostSettings } from './host-settings';
export type { Networks, NetworksState, Stores, TabNetwork } from './networks';
export {
  defaultSources,
  isLostGateway,
  isMithril,
  lacksOf,
  offeredSources,
  parseOffers,
  type Lacks,
  type Offer,
} from './offers';
export { reachOf, type Pace } from './pace';
export { isWorking, watchingWallet, type Phase, type Session, type SessionState } from './session';
export {
  FORMER_STORE_NAME,
  MEMORY_BUDGETS,
  PROFILE,
  sameNetwork,
  storeName,
  type Profile,
  type SavedStart,
  type Settings,
} from './settings';
export { offeredName, SourceFinder, type FinderHost, type FinderState } from './source-finder';
export { hasFailed, isCutOff, sendsOnly } from './source-states';
export type { Task, TaskState } from './task';
