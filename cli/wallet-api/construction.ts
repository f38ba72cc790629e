// transactions-construct and coin-selections: drafts for a client that signs them itself.
import { leastOutputs, lovelaceIn, parseAddress, type Account, type Draft, type Intent } from '../../workers/wallet';
import { draftDelegation, drepNamed, joining, poolNamed } from './delegation';
import { ApiError, Unsupported } from './errors';
import type { Field } from './fields';
import { draftFunded, lifetimeIn, paymentsIn } from './payments';
import { accountIn, type Handler } from './request';
import { describeSelection } from './selection-view';
import { encoderIn } from './serialised';
import { lovelace, presentSlot } from './shapes';

const UNSUPPORTED_FIELDS = ['mint_burn', 'encrypt_metadata', 'reference_policy_script_template'];
const LAST_SLOT = 2n ** 40n;

function delegationIn(field: Field | undefined, account: Account): Intent {
  const [action, another] = field?.items() ?? [];
  if (!action) return {};
  if (another) throw new ApiError(403, 'created_multidelegation_transaction', 'A transaction takes one delegation.');
  const join = action.only('join', 'quit').optional('join');
  if (join && action.optional('quit')) action.refuse('either a join or a quit');
  if (!/^0H?$/.test((join ?? action.get('quit')).get('stake_key_index').text())) {
    throw new ApiError(403, 'created_multiaccount_transaction', 'A wallet has one stake key, whose index is 0H.');
  }
  return join ? joining(poolNamed(join.get('pool').text()), account) : { deregister: true };
}

function voteIn(field: Field | undefined, { spending }: Account, isAlone: boolean): Intent {
  const drep = field && drepNamed(field.text());
  if (drep && isAlone && spending.stake()?.drep === drep) {
    throw new ApiError(403, 'same_vote', 'This wallet has delegated its vote so already.');
  }
  return drep ? { drep } : {};
}

/** How far ahead of the present a bound lies. */
function msUntil(bound: Field, { parameters }: Account): number {
  if (bound.get('unit').value !== 'slot')
    return bound.quantity('second').value === 0n ? 0 : lifetimeIn(bound.get('quantity'));
  return (Number(bound.get('quantity').integer(0n, LAST_SLOT)) - presentSlot(parameters)) * parameters.epoch.slotMs;
}

function validityIn(field: Field | undefined, account: Account): Intent {
  field?.only('invalid_before', 'invalid_hereafter');
  const [start, end] = [field?.optional('invalid_before'), field?.optional('invalid_hereafter')];
  // A start that has passed restricts nothing.
  if (start && msUntil(start, account) > 0) throw new Unsupported('an invalid_before that lies in the future');
  const lifetimeMs = end && msUntil(end, account);
  if (lifetimeMs === undefined || lifetimeMs > 0) return { lifetimeMs };
  throw new ApiError(403, 'invalid_validity_bounds', 'invalid_hereafter must lie in the future.');
}

export const constructTransaction: Handler = async (request) => {
  const [body, account] = [request.body(), await accountIn(request)];
  const unsupported = UNSUPPORTED_FIELDS.find((name) => body.optional(name));
  if (unsupported) throw new Unsupported(unsupported);
  body.only('payments', 'withdrawal', 'metadata', 'delegations', 'vote', 'validity_interval', 'encoding');
  const encode = encoderIn(body);
  const delegation = delegationIn(body.optional('delegations'), account);
  const { intent } = paymentsIn(body, account);
  const draft = await draftFunded(
    {
      ...intent,
      ...(delegation.deregister && { withdraw: undefined }),
      ...delegation,
      ...voteIn(body.optional('vote'), account, !delegation.pool),
      ...validityIn(body.optional('validity_interval'), account),
    },
    account,
  );
  const selection = await describeSelection(draft, account);
  return { transaction: encode(draft.cbor), coin_selection: selection, fee: lovelace(draft.fee) };
};

const SPARE_BYTES = { transaction: 32, output: 4, witness: 101 };

/**
 * A client writes the transaction's bytes itself, and pays as its fee whatever the selection leaves over. So the change
 * gives up the fee for a longer encoding, and for a signature for each input even where they share a key.
 */
function withSpareFee(draft: Draft, { parameters }: Account): Draft {
  const { inputs, outputs, signers } = draft;
  const repeatedKeys = inputs.length - signers.filter(({ role }) => role < 2).length;
  const bytes = SPARE_BYTES.transaction + SPARE_BYTES.output * outputs.length + SPARE_BYTES.witness * repeatedKeys;
  const spare = BigInt(bytes) * BigInt(parameters.minFeeA);
  const payer = outputs.find(({ change, address, lovelace, assets }) => {
    return change && BigInt(lovelace) - spare >= lovelaceIn(leastOutputs(parseAddress(address), assets, parameters));
  });
  const paid = payer && { ...payer, lovelace: String(BigInt(payer.lovelace) - spare) };
  return { ...draft, outputs: outputs.map((output) => (paid && output === payer ? paid : output)) };
}

function draftSelection(body: Field, account: Account): Promise<Draft> {
  const delegation = body.optional('delegation_action');
  if (!delegation) {
    body.only('payments', 'withdrawal', 'metadata').get('payments');
    if (Array.isArray(body.optional('withdrawal')?.value)) throw new Unsupported("another wallet's withdrawal");
    return draftFunded(paymentsIn(body, account).intent, account);
  }
  body.only('delegation_action');
  const action = delegation.get('action');
  if (action.value === 'quit') return draftDelegation({ deregister: true }, account);
  if (action.value !== 'join') action.refuse('"join" or "quit"');
  return draftDelegation({ pool: poolNamed(delegation.get('pool').text()) }, account);
}

export const selectCoins: Handler = async (request) => {
  const account = await accountIn(request);
  return describeSelection(withSpareFee(await draftSelection(request.body(), account), account), account);
};
