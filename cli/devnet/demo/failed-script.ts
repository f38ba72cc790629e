// A transaction whose Plutus script fails, so that it does nothing but lose its collateral.
import { encode } from 'cborg';
import costModels from '../cost-models.json';
import { fromHex, hash224, hash256, toHex } from '../keys';
import { ADA, BODY, WITNESS, encodeInputs, encodeOutput, encodeTokens, sign } from '../transaction';
import type { Signed } from '../transaction';
import type { Purse } from './purse';

/** `(program 1.1.0 (error))`, as flat bytes within CBOR. */
const SCRIPT = fromHex('4401010061');
const PLUTUS_V3 = { language: 2, hashPrefix: 3 };
const MINTING = 1;
const BUDGET = [10_000, 1_000_000];
const FEE = 400_000n;
const COLLATERAL = 2n * ADA;

/** Tries to mint from the purse's largest output, which is also the collateral. */
export function failScript(purse: Purse): Signed {
  const coins = purse.coins.slice(0, 1);
  const [coin] = coins;
  if (!coin) throw new Error('The demo wallet has no output to lose collateral from.');
  const policy = toHex(hash224(Uint8Array.of(PLUTUS_V3.hashPrefix, ...SCRIPT)));
  const minted = { [policy + toHex(Buffer.from('Golden egg'))]: 1n };
  const redeemers = [[MINTING, 0, 0, BUDGET]];
  const languages = new Map([[PLUTUS_V3.language, costModels.PlutusV3]]);
  const address = purse.freshAddress('change');
  const outputs = [{ address, lovelace: coin.lovelace - FEE, tokens: { ...coin.tokens, ...minted } }];
  const returned = { address, lovelace: coin.lovelace - COLLATERAL, tokens: coin.tokens };

  const body = new Map<number, unknown>([
    [BODY.inputs, encodeInputs(coins)],
    [BODY.outputs, outputs.map(encodeOutput)],
    [BODY.fee, FEE],
    [BODY.mint, encodeTokens(minted)],
    [BODY.scriptDataHash, hash256(Buffer.concat([encode(redeemers), encode(languages)]))],
    [BODY.collateral, encodeInputs(coins)],
    [BODY.collateralReturn, encodeOutput(returned)],
  ]);
  const witnesses: [number, unknown][] = [
    [WITNESS.redeemers, redeemers],
    [WITNESS.plutusV3, [SCRIPT]],
  ];
  const signed = sign(body, [coin.owner], { witnesses, valid: false });
  purse.forget(coins);
  purse.note(signed.id, outputs.length, returned);
  return signed;
}
