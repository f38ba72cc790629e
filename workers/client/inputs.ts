// What a client accepts (client-api.ts).
import * as v from 'valibot';
import type { Client, OpenOptions } from './client-api';
import type { Network } from '../network/network';
import type { Controls, SourceOptions, StartFrom, SyncOptions } from '../sync/sync-api';
import { MAX_MEMORY, MIN_MEMORY } from '../engine/limits';
import { forEachQuery, gap, type QueryName } from '../protocol/queries';
import { MAX_SUBMIT_BYTES } from '../sources/mirror/submit';
import { GENESIS_ERAS, NETWORK_NAMES, laterEras } from '../network/config';
import type { GenesisFiles, NetworkName } from '../protocol/types';
import { rejects, throws, type AnySignature, type Inputs } from '../base/check-inputs';
import { bytes, callback, duration, fields, flag, list, memberOf, name, oneOf, optional } from '../base/input-schema';
import { text, where, whole, type Entries, type Schema } from '../base/input-schema';

export const SIGNAL = optional(v.instance(AbortSignal, 'must be an AbortSignal'));

export const OPEN_OPTIONS = fields<OpenOptions>({
  store: name,
  threads: optional(whole(1)),
  memory: optional(whole(MIN_MEMORY, MAX_MEMORY, ' MiB')),
});

export const SOURCES: Entries<SourceOptions> = {
  sources: list(text),
  sourceNames: optional(list(text)),
};

const CONTROLS: Entries<Controls> = {
  signal: SIGNAL,
  onProgress: optional(callback),
};

/** The fields of both kinds of network. */
type AnyNetwork = Omit<Network, 'name'> & { name?: NetworkName; config?: string; genesis?: Partial<GenesisFiles> };

const file = optional(text);

/** A file of a later era counts only if the configuration names it, so that a misspelt era is still an error. */
function erasOf(network: unknown): string[] {
  try {
    return [...GENESIS_ERAS, ...laterEras(Object(network).config)];
  } catch {
    // The sync says what is wrong with the configuration.
    return [...GENESIS_ERAS];
  }
}

const NETWORK = where(
  v.lazy((network) =>
    fields<AnyNetwork>({
      name: optional(oneOf(...NETWORK_NAMES)),
      config: optional(v.string('must be the text of a config.json')),
      genesis: optional(
        fields<Record<string, string | undefined>>(Object.fromEntries(erasOf(network).map((era) => [era, file]))),
      ),
      checkpoints: file,
      genesisUrls: optional(list(text)),
    }),
  ),
  (network) => ('name' in network ? !('config' in network || 'genesis' in network) : 'config' in network),
  'must have either "name", or "config" with an optional "genesis"',
) as Schema<Network>;

const blob = v.instance(Blob);

const START_FROM = fields<StartFrom>({
  from: v.union([name, blob, v.pipe(v.array(blob), v.nonEmpty())], 'must be a location, a Blob or an array of Blobs'),
  digest: optional(text),
  ancillaryKey: optional(text),
});

const SYNC_OPTIONS = where(
  fields<SyncOptions>({
    ...SOURCES,
    ...CONTROLS,
    network: optional(NETWORK),
    validation: optional(memberOf({ full: true, consensus: true })),
    keeping: optional(memberOf({ archive: true, wallet: true })),
    watch: optional(list(fields({ id: text, gap, optional: optional(flag) }))),
    startFrom: optional(START_FROM),
    prove: optional(memberOf({ now: true, later: true })),
    toSlot: optional(whole(0)),
    follow: optional(flag),
    pollMs: optional(duration),
    onCaughtUp: optional(callback),
  }),
  ({ follow, toSlot }) => !follow || toSlot === undefined,
  'may have "follow" or "toSlot", but not both',
);

const TRANSACTION = where(
  bytes,
  ({ length }) => length > 0 && length <= MAX_SUBMIT_BYTES,
  `must be from 1 to ${MAX_SUBMIT_BYTES} bytes of CBOR`,
);

const OWN_INPUTS: Inputs<Omit<Client, QueryName>> = {
  sync: rejects(['options', SYNC_OPTIONS]),
  pauseProof: rejects(['paused', flag]),
  raise: rejects(['options', optional(fields(CONTROLS))]),
  mend: rejects(['options', fields({ ...SOURCES, ...CONTROLS })]),
  rescan: rejects(['options', fields({ ...SOURCES, ...CONTROLS })]),
  chainSize: rejects(['options', fields(SOURCES)]),
  canSubmit: rejects(['options', fields(SOURCES)]),
  submit: rejects(['transaction', TRANSACTION], ['options', fields(SOURCES)]),
  unwatch: rejects(['id', text]),
  snapshotPiece: rejects(['cursor', optional(text)], ['options', optional(fields({ settled: optional(flag) }))]),
  abandonSnapshot: rejects(['cursor', text]),
  subscribe: throws(['listener', callback]),
};

export const CLIENT_INPUTS: Record<string, AnySignature> = {
  ...OWN_INPUTS,
  ...forEachQuery((_, parameters) => ({ fails: 'rejects' as const, parameters })),
};
