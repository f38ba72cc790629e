// ADA Handles. A handle is a token, and it pays the address that holds that token. A virtual sub-handle's token lies at
// the project's own script, and its datum names the address.
import { utf8ToBytes } from '@noble/hashes/utils.js';
import { hex } from '@scure/base';
import { WalletError } from '../../base/wallet-errors';
import type { Client } from '../../client/client-api';
import type { TokenHolder } from '../../protocol/types';
import { addressText, partsOf } from '../address';
import { tidy } from '../pasted';
import { tokenName } from './asset-name';
import { datumFields, hasLabel, isAmbiguous, LABELS } from './cip68';
import { bytesIn, propertiesIn } from './properties';
import type { ResolvedHandle } from './tokens-api';

/** The same on mainnet, preprod and preview. The engine indexes their tokens (engine/index/tokens.cpp). */
export const HANDLE_POLICIES = [
  'f0ff48bbb7bbe9d59a40f1ce90e9e9d0ff5002ec48f232b49ca0fb9a',
  '6c32db33a422e0bc2cb535bb850b5a6e9a9572222056d6ddc9cbc26e',
];

/** A sub-handle is `name@root`. With its label, a name must fit into a token's 32 bytes. */
const HANDLE = /^(?=.{1,28}$)[\da-z_.-]+(@[\da-z_.-]+)?$/;

function refuse(message: string): never {
  throw new WalletError('badHandle', message);
}

/** Whether a text is meant as a handle, sound or not. */
export const isHandle = (text: string) => tidy(text.slice(0, 100)).startsWith('$');

/** In its usual spelling. A final full stop stays, since a handle may end in one and another handle may not. */
export function readHandle(text: string): string {
  const typed = text.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  const name = /^[^$\p{L}\p{N}]*\$\s*(.*?)[\s"'`>)\],;\p{Pi}\p{Pf}]*$/su.exec(typed.slice(0, 200))?.[1]?.toLowerCase();
  if (!name) refuse('Write a handle with its dollar sign, as in $alice.');
  if (HANDLE.test(name)) return `$${name}`;
  return refuse(
    /[^\da-z_.@-]/.test(name)
      ? 'A handle has only the letters a to z, digits, and - _ . This has another character, which may look like one of them.'
      : 'A handle has at most 28 characters, and a sub-handle is written as $name@root.',
  );
}

/** The handle that a token is, if it is one. */
export function handleOf(asset: string, policies: string[]): string | undefined {
  const [policy = '', nameHex = ''] = asset.split('.');
  if (!policies.includes(policy)) return undefined;
  const { name, spelling, label } = tokenName(nameHex);
  const isOwners = label === undefined || hasLabel(asset, 'nft');
  return spelling === 'text' && isOwners && HANDLE.test(name) ? `$${name}` : undefined;
}

function addressInDatum({ datum }: TokenHolder): string | undefined {
  const extra = propertiesIn(datum === undefined ? undefined : datumFields(datum)[2]);
  const bytes = bytesIn(propertiesIn(extra.get('resolved_addresses')).get('ada'));
  return bytes && addressText(bytes);
}

/** `advice` ends the message for a handle that nobody holds. */
export async function resolveHandle(
  text: string,
  policies: string[],
  client: Client,
  advice = 'Check its spelling.',
): Promise<ResolvedHandle> {
  const handle = readHandle(text);
  const name = hex.encode(utf8ToBytes(handle.slice(1)));
  const labels = ['', LABELS.nft, ...(handle.includes('@') ? [LABELS.virtualHandle] : [])];
  const assets = policies.flatMap((policy) => labels.map((label) => `${policy}.${label}${name}`));
  const answers = await client.tokenHolders({ assets });
  const holders = answers.flat();
  const [holder] = holders;
  if (!holder) refuse(`Nobody holds ${handle} in the chain as far as it is verified. ${advice}`);
  if (isAmbiguous(holders)) refuse(`The chain has more than one ${handle}, so it names no one. Ask for an address.`);

  const isVirtual = hasLabel(assets[answers.findIndex((found) => found.length > 0)]!, 'virtualHandle');
  const address = isVirtual ? addressInDatum(holder) : holder.address;
  const { payment } = partsOf(address ?? '');
  if (!address || !payment) refuse(`${handle} names no address that can be paid. Ask for an address.`);
  if (payment.script) {
    refuse(`${handle} leads to a script, such as a marketplace’s, where a payment could be lost. Ask for an address.`);
  }
  return { handle, address };
}
