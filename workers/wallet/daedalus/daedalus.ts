// Finds and sweeps a Daedalus wallet of the Byron era (docs/reference/keys.md). The engine finds outputs that may be the
// wallet's, and the vault, which alone has the keys, says which are.
import { base58, hex } from '@scure/base';
import { decode, encode } from 'cborg';
import * as v from 'valibot';
import { checkInputs, rejects, type Inputs } from '../../base/check-inputs';
import { PerdixError } from '../../base/errors';
import { callback, fields, hexText, list, optional, partOf, text, where, whole } from '../../base/input-schema';
import { fieldsOf, itemsOf } from '../../base/raw-cbor';
import type { Client } from '../../client/client-api';
import { SIGNAL } from '../../client/inputs';
import type { OwnOutput } from '../../protocol/account-types';
import { partsOfTransaction, replaceWitnesses, transactionId } from '../../signer/transaction-bytes';
import { WITNESS_FIELDS } from '../../signer/witness-set';
import type { DaedalusVault } from '../../vault/vault';
import { partsOf, readAddress } from '../address';
import { byronPayload } from '../byron-address';
import { Holdings } from '../holdings';
import { setOf } from '../spending/encoding';
import { placeOf } from '../spending/places';
import type { PendingTransaction } from '../wallet-api';
import type { Daedalus, DaedalusSearch } from './daedalus-api';
import { draftSweep } from './sweep';

const OUTPUTS = list(
  partOf<Omit<OwnOutput, 'key' | 'cbor'>>({
    tx: hexText,
    index: whole(0),
    address: where(text, (address) => partsOf(address).kind === 'byron', 'must be a Byron address'),
    lovelace: text,
    assets: v.record(v.string(), text),
    scriptSize: optional(whole(0)),
  }),
);

const DAEDALUS_INPUTS: Inputs<Daedalus> = {
  find: rejects(
    ['phrase', text],
    ['options', optional(fields<DaedalusSearch>({ signal: SIGNAL, onProgress: optional(callback) }))],
  ),
  draft: rejects(['funds', partOf({ outputs: OUTPUTS })], ['to', text]),
  sign: rejects(
    ['sweep', partOf({ transactions: list(partOf({ cbor: hexText, inputs: OUTPUTS })) })],
    ['phrase', text],
  ),
};

const addressesOf = (outputs: OwnOutput[]) => [...new Set(outputs.map(({ address }) => address))];
const payloadOf = (address: string) => byronPayload(base58.decode(address))!;

function placesSpentBy({ sent }: PendingTransaction): string[] {
  return itemsOf(fieldsOf(partsOfTransaction(sent.cbor)[0]).get(0)).map((input) => {
    const [tx, index] = decode(input) as [Uint8Array, number];
    return placeOf({ tx: hex.encode(tx), index });
  });
}

export function openDaedalus(
  client: Client,
  vault: DaedalusVault,
  pending: () => Promise<PendingTransaction[]>,
): Daedalus {
  async function scan(mask: string, { signal, onProgress }: DaedalusSearch): Promise<OwnOutput[]> {
    const found: OwnOutput[] = [];
    for (let cursor: string | null = ''; cursor !== null;) {
      signal?.throwIfAborted();
      const step = await client.byronOutputs(mask, cursor ? { cursor } : {});
      for (const output of step.outputs) {
        const bytes = hex.decode(output.address);
        if (byronPayload(bytes)) found.push({ ...output, address: base58.encode(bytes) });
      }
      onProgress?.(step.percent);
      cursor = step.cursor as string | null;
    }
    return found;
  }

  return checkInputs(DAEDALUS_INPUTS, {
    async find(phrase, options = {}) {
      const candidates = await scan(hex.encode(await vault.mask(phrase)), options);
      const addresses = addressesOf(candidates);
      const verdicts = addresses.length > 0 ? await vault.owns(phrase, addresses.map(payloadOf)) : [];
      const own = new Set(addresses.filter((_, at) => verdicts[at]));
      const unspent = candidates.filter(({ address }) => own.has(address));

      const spent = new Set((await pending()).flatMap(placesSpentBy));
      const outputs = unspent.filter((output) => !spent.has(placeOf(output)));
      const held = new Holdings();
      for (const output of outputs) held.add(output);
      return { lovelace: String(held.lovelace), assets: held.assets, outputs, moving: unspent.length - outputs.length };
    },

    async draft({ outputs }, to) {
      const parameters = await client.parameters();
      if (!parameters.features.coinsPerUtxoByte) {
        throw new PerdixError(
          'unsupported',
          `The verified chain is still in the ${parameters.era} era. Let it sync first.`,
        );
      }
      return draftSweep(outputs, readAddress(to, parameters), parameters);
    },

    async sign({ transactions }, phrase) {
      const { features } = await client.parameters();
      const requests = transactions.map(({ cbor, inputs }) => ({
        message: hex.decode(transactionId(cbor)),
        addresses: addressesOf(inputs).map(payloadOf),
      }));
      const witnesses = await vault.sign(phrase, requests);
      return transactions.map(({ cbor }, at) => {
        const set = encode(new Map([[WITNESS_FIELDS.bootstraps, setOf(witnesses[at]!, features)]]));
        return { id: transactionId(cbor), cbor: replaceWitnesses(cbor, set) };
      });
    },
  });
}
