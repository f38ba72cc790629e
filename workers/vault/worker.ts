// The vault's worker. Told where its WASM is, it says when it is ready. It then answers one request, and is ended.
import { PerdixError } from '../client-api';
import { assets, type AssetUrls } from '../engine/assets';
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

function onNext<Message>(task: (message: Message) => unknown): void {
  addEventListener('message', ({ data }: MessageEvent<Message>) => void reply(() => task(data)), { once: true });
}

onNext(async (urls: AssetUrls) => {
  Object.assign(assets, urls);
  const operations = await loadOperations();
  onNext(({ name, args }: Request) => Reflect.apply(operations[name], undefined, args));
});
