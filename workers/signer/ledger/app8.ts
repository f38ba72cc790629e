// Talks to version 8 of the Cardano app, which is a new program with other APDUs. Release 7.1.4 of the maker's library
// refuses it, so here the library only checks each request, and we send it.
import { parseAddress } from '@cardano-foundation/ledgerjs-hw-app-cardano/dist/parsing/address.js';
import { parseMessageData } from '@cardano-foundation/ledgerjs-hw-app-cardano/dist/parsing/messageData.js';
import { parseSignTransactionRequest } from '@cardano-foundation/ledgerjs-hw-app-cardano/dist/parsing/transaction.js';
import { hex } from '@scure/base';
import type { App } from './app';
import { address, bytesOf, flag, headerOf, integer, partsOf, path, sized, type Layout } from './app8-layout';
import { wrongAnswer } from './failures';

/** Sends one APDU, and resolves with the data of its answer. */
export type Send = (instruction: number, stage: number, data: Uint8Array) => Promise<Uint8Array>;

/** Each step's instruction and stage, and the least size of its answer. */
const STEPS = {
  publicKey: [0x10, 0x00, 64],
  showAddress: [0x11, 0x02, 0],
  transactionHeader: [0x21, 0x10, 0],
  transactionChunk: [0x21, 0x11, 0],
  transactionEnd: [0x21, 0x12, 32],
  witness: [0x21, 0x0f, 64],
  messageHeader: [0x24, 0x01, 0],
  messageChunk: [0x24, 0x02, 0],
  messageEnd: [0x24, 0x03, 64],
} as const;

/** Every chunk but the last must have exactly this size. */
const CHUNK_SIZE = 250;
const SIGNED_FOR = { address: 1, keyHash: 2 };

const chunksOf = (bytes: Uint8Array) =>
  Array.from({ length: Math.ceil(bytes.length / CHUNK_SIZE) }, (_, at) =>
    bytes.subarray(at * CHUNK_SIZE, (at + 1) * CHUNK_SIZE),
  );

export function app8On(send: Send): App {
  /** Resolves with as much of the answer as is used, in hex. */
  async function ask(step: keyof typeof STEPS, data: Layout): Promise<string> {
    const [instruction, stage, size] = STEPS[step];
    const answer = await send(instruction, stage, bytesOf(data));
    if (answer.length < size) throw wrongAnswer('The Ledger’s answer is too short.');
    return hex.encode(answer.subarray(0, size));
  }

  return {
    async getExtendedPublicKeys({ paths }) {
      const keys = [];
      for (const steps of paths) {
        const key = await ask('publicKey', path(steps));
        keys.push({ publicKeyHex: key.slice(0, 64), chainCodeHex: key.slice(64) });
      }
      return keys;
    },

    async showAddress(request) {
      await ask('showAddress', address(parseAddress(request.network, request.address)));
    },

    async signTransaction(given) {
      const request = parseSignTransactionRequest(given);
      const parts = partsOf(request.tx);
      const chunks = chunksOf(parts);
      await ask('transactionHeader', headerOf(request, parts));
      for (const chunk of chunks.slice(0, -1)) await ask('transactionChunk', chunk);
      const txHashHex = await ask('transactionEnd', chunks.at(-1)!);
      const witnesses = [];
      for (const steps of request.additionalWitnessPaths) {
        witnesses.push({ path: steps, witnessSignatureHex: await ask('witness', path(steps)) });
      }
      return { txHashHex, witnesses };
    },

    async signMessage(given) {
      const request = parseMessageData(given);
      const message = hex.decode(request.messageHex);
      await ask('messageHeader', [
        [integer(4, message.length), path(request.signingPath), flag(request.hashPayload), flag(request.isAscii)],
        'address' in request ? [SIGNED_FOR.address, address(request.address)] : SIGNED_FOR.keyHash,
      ]);
      for (const chunk of chunksOf(message)) await ask('messageChunk', sized(4, chunk));
      return { signatureHex: await ask('messageEnd', null) };
    },
  };
}
