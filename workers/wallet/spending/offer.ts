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

/** Only a source's own word counts. Any other failure, such as the client's closing, may have come after the bytes left. */
const isAnswer = ({ message }: PerdixError, name: string) =>
  ['It refused the transaction', 'It takes no transactions'].some((answer) => message.startsWith(`${name}: ${answer}`));

/** Resolves as soon as one takes it. Each is asked by itself, since a joint failure does not say whose was whose. */
export async function offer(client: Client, cbor: string, { sources, sourceNames }: SourceOptions): Promise<Offered> {
  const bytes = hex.decode(cbor);
  const nameAt = (at: number) => sourceNames?.[at] ?? sources[at]!;
  const asked = sources.map((source, at) => client.submit(bytes, { sources: [source], sourceNames: [nameAt(at)] }));
  try {
    return { takenBy: (await Promise.any(asked)).takenBy, turnedDown: false };
  } catch (thrown) {
    const failures = (thrown as AggregateError).errors.map((error) => PerdixError.from(error));
    const trouble = failures.map(({ message }) => message).join('\n') || 'There is no source to send it to.';
    return { takenBy: [], trouble, turnedDown: failures.every((failure, at) => isAnswer(failure, nameAt(at))) };
  }
}
