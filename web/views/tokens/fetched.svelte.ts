// The outside pictures that the user has asked for. They stay in this tab's memory, and are never stored.
import { SvelteMap } from 'svelte/reactivity';
import { USUAL_GATEWAYS } from '../../lib/pictures';

const MOST_CHARACTERS = 100_000_000;

/** By URI, oldest first. */
export const fetched = new SvelteMap<string, string>();
export const gateways = $state({ ...USUAL_GATEWAYS });

export function keepFetched(uri: string, picture: string): void {
  fetched.set(uri, picture);
  const total = () => [...fetched.values()].reduce((sum, { length }) => sum + length, 0);
  while (total() > MOST_CHARACTERS) fetched.delete(fetched.keys().next().value!);
}
