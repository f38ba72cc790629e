import type { Names } from './names-api';

const nothing = () => undefined;
const done = async () => {};

/** For a host that keeps no names. */
export const NO_NAMES: Names = {
  pool: nothing,
  drep: nothing,
  anchor: nothing,
  registryEntry: nothing,
  load: done,
  refresh: done,
  download: done,
  subscribe: () => nothing,
};
