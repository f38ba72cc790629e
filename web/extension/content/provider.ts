// `window.cardano.perdix` (CIP-30, CIP-95 and CIP-103). This runs as a script of the page, and only passes calls on.
import icon from '../../../public/icon.svg?raw';
import { API_ERROR } from '../../../workers/dapp';
import { CALL_EVENT, REPLY_EVENT, type Call, type Outcome, type Reply } from '../messages';

const METHODS = [
  'getNetworkId',
  'getUtxos',
  'getCollateral',
  'getBalance',
  'getUsedAddresses',
  'getUnusedAddresses',
  'getChangeAddress',
  'getRewardAddresses',
  'signTx',
  'signData',
  'submitTx',
];
const CIP95_METHODS = ['getPubDRepKey', 'getRegisteredPubStakeKeys', 'getUnregisteredPubStakeKeys', 'signData'];
const CIP103_METHODS = ['signTxs', 'submitTxs'];
const EXTENSIONS = [{ cip: 95 }, { cip: 103 }];

const waiting = new Map<number, (outcome: Outcome) => void>();
let nextId = 0;

addEventListener(REPLY_EVENT, (event) => {
  const reply: Reply = JSON.parse((event as CustomEvent<string>).detail);
  for (const id of reply.id === undefined ? waiting.keys() : [reply.id]) {
    waiting.get(id)?.(reply);
    waiting.delete(id);
  }
});

function encode(call: Call): string {
  try {
    return JSON.stringify(call, (_, value: unknown) => (typeof value === 'bigint' ? value.toString() : value));
  } catch {
    throw { code: API_ERROR.invalidRequest, info: `The arguments of ${call.method} are not plain data.` };
  }
}

function call(method: string, params: unknown[] = [], connection?: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const id = nextId++;
    const detail = encode({ id, method, params, connection });
    waiting.set(id, (outcome) => ('error' in outcome ? reject(outcome.error) : resolve(outcome.result)));
    dispatchEvent(new CustomEvent(CALL_EVENT, { detail }));
  });
}

/** Extensions that it does not know are left out, as the standard says. */
async function enable(options?: { extensions?: { cip: number }[] }) {
  const wants = (cip: number) => Array.isArray(options?.extensions) && options.extensions.some((it) => it?.cip === cip);
  const enabled = EXTENSIONS.filter(({ cip }) => wants(cip));
  const connection = (await call('enable')) as string;
  const bind = (methods: string[]) =>
    Object.fromEntries(methods.map((method) => [method, (...params: unknown[]) => call(method, params, connection)]));
  return {
    ...bind(METHODS),
    getExtensions: () => call('checkConnection', [], connection).then(() => enabled),
    // Mesh looks for `signTxs` here, and does not ask for the extension.
    experimental: bind(['getCollateral', 'signTxs']),
    ...(wants(103) && { cip103: bind(CIP103_METHODS) }),
    // CIP-95 puts this one method outside its namespace, and most sites look for it inside.
    ...(wants(95) && { ...bind(['getRegisteredPubStakeKeys']), cip95: bind(CIP95_METHODS) }),
  };
}

const wallets = ((window as { cardano?: object }).cardano ??= {});
Reflect.set(wallets, 'perdix', {
  name: 'Perdix',
  icon: `data:image/svg+xml;base64,${btoa(icon)}`,
  apiVersion: '1',
  supportedExtensions: EXTENSIONS,
  isEnabled: () => call('isEnabled'),
  enable,
});
