// From a transaction's body to the parts that a Ledger is told.
import {
  TxAuxiliaryDataType,
  TxRequiredSignerType,
  type RequiredSigner,
  type SignTransactionRequest,
  type Transaction,
  type TxInput,
} from '@cardano-foundation/ledgerjs-hw-app-cardano';
import { hex } from '@scure/base';
import { Body, type FIELD, type Integer } from './body';
import { certificateOf, votesOf, withdrawalOf, type Votes } from './deeds';
import { cannotSign } from './failures';
import type { Keys } from './keys';
import { addressOf, outputOf, tokensOf, type Output, type Tokens } from './outputs';

type Name = keyof typeof FIELD;

/** The kinds of address to which the device lets collateral return: those of Shelley that pay a key. */
const COLLATERAL_RETURNS = [0, 2, 4, 6];

function requiredSignerOf(hash: Uint8Array, keys: Keys): RequiredSigner {
  const path = keys.pathOf(hash, 'signer');
  return path
    ? { type: TxRequiredSignerType.PATH, path }
    : { type: TxRequiredSignerType.HASH, hashHex: hex.encode(hash) };
}

/** Throws a `WalletError` if the device would not write the same bytes. */
export function transactionOf(bytes: Uint8Array, keys: Keys): Pick<SignTransactionRequest, 'tx' | 'options'> {
  const body = new Body(bytes);
  const number = (name: Name) => body.get<Integer>(name)?.toString();
  const set = <Item>(name: Name) => body.items<Item>(body.get(name));
  // The request lists the keys that are to sign, so no input needs a path.
  const inputs = (name: Name) =>
    set<[Uint8Array, number]>(name).map(([tx, outputIndex]): TxInput => ({
      txHashHex: hex.encode(tx),
      outputIndex,
      path: null,
    }));

  const [metadataHash, scriptDataHash] = [body.get<Uint8Array>('metadataHash'), body.get<Uint8Array>('scriptDataHash')];
  const [mint, collateralReturn] = [body.get<Tokens>('mint'), body.get<Output>('collateralReturn')];
  const networkId = body.get<number>('networkId');
  if (networkId !== undefined && networkId !== keys.network.networkId) throw cannotSign('it is for another network');
  if (collateralReturn && !COLLATERAL_RETURNS.includes(addressOf(collateralReturn)[0]! >> 4)) {
    throw cannotSign('it returns collateral to a script or a Byron address');
  }

  const tx: Transaction = {
    network: keys.network,
    inputs: inputs('inputs'),
    outputs: body.get<Output[]>('outputs')!.map((output) => outputOf(output, keys)),
    fee: number('fee')!,
    ttl: number('expiry'),
    certificates: set<Parameters<typeof certificateOf>[0]>('certificates').map((item) =>
      certificateOf(item, body, keys),
    ),
    withdrawals: [...(body.get<Map<Uint8Array, Integer>>('withdrawals') ?? [])].map((item) => withdrawalOf(item, keys)),
    auxiliaryData: metadataHash && {
      type: TxAuxiliaryDataType.ARBITRARY_HASH,
      params: { hashHex: hex.encode(metadataHash) },
    },
    validityIntervalStart: number('validFrom'),
    mint: mint && tokensOf(mint),
    scriptDataHashHex: scriptDataHash && hex.encode(scriptDataHash),
    collateralInputs: inputs('collateral'),
    requiredSigners: set<Uint8Array>('requiredSigners').map((hash) => requiredSignerOf(hash, keys)),
    includeNetworkId: networkId !== undefined,
    collateralOutput: collateralReturn && outputOf(collateralReturn, keys),
    totalCollateral: number('totalCollateral'),
    referenceInputs: inputs('referenceInputs'),
    votingProcedures: votesOf(body.get<Votes>('votes') ?? new Map(), keys),
    treasury: number('treasury'),
    donation: number('donation'),
  };
  return { tx, options: body.checkForm() };
}
