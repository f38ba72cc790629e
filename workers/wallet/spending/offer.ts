// Handing a transaction to the sources, and telling a certain failure from an unknown outcome.
import { hex } from '@scure/base';
import { PerdixError, type Client, type SourceOptions } from '../../client-api';

export interface Offered {
  takenBy: string[];
  /** What each source said, if none took it. */
  trouble?: string;
  /** Every source either takes no transactions or refused this one. One that gave no answer may have passed it on. */
  turnedDown: boolean;
}

const isAnswer = ({ kind, message }: PerdixError) => kind === 'input' || message.endsWith('It takes no transactions.');

/** Resolves as soon as one takes it. Each is asked by itself, since a joint failure does not say whose was whose. */
export async function offer(client: Client, cbor: string, { sources, sourceNames }: SourceOptions): Promise<Offered> {
  const bytes = hex.decode(cbor);
  const asked = sources.map((source, at) =>
    client.submit(bytes, { sources: [source], sourceNames: [sourceNames?.[at] ?? source] }),
  );
  try {
    return { takenBy: (await Promise.any(asked)).takenBy, turnedDown: false };
  } catch (thrown) {
    const failures = (thrown as AggregateError).errors.map((error) => PerdixError.from(error));
    const trouble = failures.map(({ message }) => message).join('\n') || 'There is no source to send it to.';
    return { takenBy: [], trouble, turnedDown: failures.every(isAnswer) };
  }
}
