// The vault's worker. It says when it is ready, answers one request, and is ended.
import { PerdixError } from '../client-api';
import type { ErrorKind } from '../types';
import { WalletError, type WalletErrorCode } from '../wallet/errors';
import { loadOperations, type Operations } from './operations';

export interface Request {
  name: keyof Operations;
  args: unknown[];
}

export interface Failure {
  kind: ErrorKind;
  message: string;
  code?: WalletErrorCode;
  details?: Record<string, string>;
}

export type Reply = { result: unknown } | { failure: Failure };

async function reply(task: () => unknown): Promise<void> {
  try {
    postMessage({ result: await task() } satisfies Reply);
  } catch (thrown) {
    const { kind, message } = PerdixError.from(thrown, 'internal', 'The vault failed');
    const { code, details }: Partial<Failure> = thrown instanceof WalletError ? thrown : {};
    postMessage({ failure: { kind, message, code, details } } satisfies Reply);
  }
}

void reply(async () => {
  const operations = await loadOperations();
  const answer = ({ data }: MessageEvent<Request>) =>
    void reply(() => Reflect.apply(operations[data.name], undefined, data.args));
  addEventListener('message', answer, { once: true });
});
