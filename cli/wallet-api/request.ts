// A request, as a route sees it.
import type { Backend } from './backend';
import type { Field } from './fields';

export interface ApiRequest {
  backend: Backend;
  /** The part of the path that the route's pattern calls `:name`. */
  part(name: string): string;
  query: URLSearchParams;
  /** Fails unless it is JSON. */
  body(): Field;
  /** Fails unless it is sent as application/octet-stream. */
  bytes(): Uint8Array;
}

/** Resolves with the reply's JSON, or with nothing for a 204. */
export type Handler = (request: ApiRequest) => unknown;

export const accountIn = ({ backend, part }: ApiRequest) => backend.account(part('wallet'));
