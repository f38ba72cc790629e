// /wallets/ID/migrations: moves all that a wallet has, in as many transactions as that takes.
import { PerdixError } from '../../workers/base';
import type { OwnOutput } from '../../workers/protocol';
import { Holdings, type Account, type Draft } from '../../workers/wallet';
import { warn } from '../output/progress';
import { ApiError, hasCode } from './errors';
import type { Field } from './fields';
import { addressIn } from './payments';
import { accountIn, type Handler } from './request';
import { describeSelection } from './selection-view';
import { assetList, lovelace } from './shapes';
import { checkKeys, draftOf, sendSigned } from './spending';

const placeOf = ({ tx, index }: OwnOutput) => `${tx}#${index}`;

function addressesIn(body: Field, { parameters }: Account): string[] {
  const addresses = body
    .get('addresses')
    .items()
    .map((item) => addressIn(item, parameters).address);
  return addresses.length > 0 ? addresses : body.get('addresses').refuse('a list of at least one address');
}

/** Undefined if the outputs cannot pay for their own move. Without `outputs`, it takes the richest and the rewards. */
async function draftPart(everythingTo: string, account: Account, outputs?: OwnOutput[]): Promise<Draft | undefined> {
  try {
    return await draftOf({ everythingTo, inputs: outputs?.map(placeOf) }, account);
  } catch (thrown) {
    if (hasCode(thrown, 'notEnoughMoney')) return undefined;
    if (!outputs || !hasCode(thrown, 'tooLarge')) throw thrown;
    const fewer = outputs.slice(0, Math.floor(outputs.length * 0.8));
    return fewer.length > 0 ? draftPart(everythingTo, account, fewer) : undefined;
  }
}

/** The drafts share no input, and go to the addresses in turn. */
async function plan(addresses: string[], account: Account): Promise<Draft[]> {
  const drafts: Draft[] = [];
  let left = account.spending.usable();
  while (left.length > 0) {
    const outputs = drafts[0] && left.slice(0, drafts[0].inputs.length);
    const draft = await draftPart(addresses[drafts.length % addresses.length]!, account, outputs);
    if (!draft) break;
    drafts.push(draft);
    const spent = new Set(draft.inputs.map(placeOf));
    left = left.filter((output) => !spent.has(placeOf(output)));
  }
  if (drafts.length > 0) return drafts;
  throw new ApiError(403, 'nothing_to_migrate', 'This wallet has nothing that could pay for its own move.');
}

function describeBalance(outputs: OwnOutput[], rewards: bigint) {
  const held = new Holdings();
  for (const output of outputs) held.add(output);
  return { ada: lovelace(held.lovelace + rewards), assets: assetList(held.assets) };
}

export const planMigration: Handler = async (request) => {
  const account = await accountIn(request);
  const drafts = await plan(addressesIn(request.body().only('addresses'), account), account);
  const total = (field: 'fee' | 'withdrawn') => drafts.reduce((sum, draft) => sum + BigInt(draft[field]), 0n);
  const selected = drafts.flatMap(({ inputs }) => inputs);
  const spent = new Set(selected.map(placeOf));
  const left = account.spending.available().filter((output) => !spent.has(placeOf(output)));
  return {
    selections: await Promise.all(drafts.map((draft) => describeSelection(draft, account))),
    total_fee: lovelace(total('fee')),
    balance_selected: describeBalance(selected, total('withdrawn')),
    balance_leftover: describeBalance(left, BigInt(account.spending.stake()?.rewardBalance ?? 0) - total('withdrawn')),
  };
};

export const migrate: Handler = ({ backend, part, body }) => {
  const fields = body().only('addresses', 'passphrase');
  const passphrase = fields.get('passphrase').text();
  return backend.inTurn(part('wallet'), async (account) => {
    checkKeys(account);
    const sent = [];
    for (const draft of await plan(addressesIn(fields, account), account)) {
      try {
        sent.push(await sendSigned((await account.spending.sign(draft, passphrase)).cbor, account, backend));
      } catch (thrown) {
        // An error would hide those that have left. The rest stays in the wallet, for another request to move.
        if (sent.length === 0) throw thrown;
        warn(`A migration stopped partway: ${PerdixError.from(thrown).message}`);
        break;
      }
    }
    return sent;
  });
};
