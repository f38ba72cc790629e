// perdix pay and perdix submit. Each first brings the store up to date, so that it judges by the present ledger.
import { hex } from '@scure/base';
import { PerdixError, printable } from '../../workers/base';
import { provisionalNote, provisionalStart } from '../../workers/client';
import { readWhole } from '../../workers/platform/node';
import type { Assets } from '../../workers/protocol';
import { partsOf, readAda, readSigningFiles, transactionFile } from '../../workers/wallet';
import type { Account, Draft, Intent, Wallets } from '../../workers/wallet';
import { EXIT, interruption, UsageError, type Arguments, type Command, type Outcome } from '../command';
import { GENESIS_URL_OPTION } from '../genesis-urls';
import { writeNew } from '../new-file';
import { describeDraft } from '../output/wallets';
import { passwordOption, withPrompts, type Prompts } from '../prompts';
import { ENGINE_OPTIONS } from '../store';
import { KnownDecimals } from '../wallets/known-decimals';
import { allAccounts, chosenWallet, DATA_OPTION, walletsFolder, withWallets } from '../wallets/open';
import { submitAny, submitFrom, type Submission } from '../wallets/submit';
import { noteDecimals, typedTokens } from '../wallets/typed-tokens';
import { CHAIN_OPTIONS, chosenChain, outcomeOf, withProgress } from './sync';

const LARGEST_FILE = 1 << 20;

const SENDING_OPTIONS = {
  ...DATA_OPTION,
  ...CHAIN_OPTIONS,
  again: { help: 'Pay although the same payment is already on its way, so that both can be paid' },
  ...ENGINE_OPTIONS,
  ...GENESIS_URL_OPTION,
};

type Result = Outcome & { json: object };

/** If the sync does not reach the tip, its outcome is the command's, and nothing is sent. */
async function atTip(
  args: Arguments,
  use: (wallets: Wallets, signal: AbortSignal) => Promise<Result>,
  beforeSync?: (wallets: Wallets) => Promise<void>,
) {
  const [chain, signal] = [await chosenChain(args), interruption()];
  async function syncAndUse(wallets: Wallets): Promise<Outcome> {
    await beforeSync?.(wallets);
    const synced = await withProgress(signal, (controls) =>
      wallets.client.sync({ ...chain, ...controls, prove: 'later' }),
    );
    const outcome = outcomeOf(synced);
    if (outcome.exitCode !== EXIT.done) return { ...outcome, text: `${outcome.text}\nNothing was sent.` };
    const result = await use(wallets, signal);
    return provisionalStart(synced) ? { ...result, json: { ...result.json, provisional: true } } : result;
  }
  return withWallets(args, syncAndUse, { sources: chain.sources });
}

const sendOptions = (args: Arguments) => ({ sources: args.all('source'), again: args.has('again') });

function resultOf(submission: Submission, more: object = {}): Result {
  const { id, state, trouble } = submission;
  const json = { ...more, ...submission };
  if (state === 'confirmed') return { json, text: `${id} is in the chain.` };
  if (!trouble) return { json, text: `Sent ${id}. It waits for a block.` };
  const text = `No source has taken ${id}, but it may have left, so it is pending and will be offered again.\n${trouble}`;
  return { json, text, exitCode: EXIT.unfinished };
}

/** The ada of a payment, or `all`. Undefined leaves it to a payment link, or to the least that its tokens need. */
function amountIn(args: Arguments): string | undefined {
  const [to = '', typed] = args.operands;
  const hasTokens = args.has('token') || args.has('units');
  if (typed?.trim().toLowerCase() === 'all') {
    if (hasTokens) throw new UsageError('"all" sends the tokens too, so leave out --token and --units.');
    return 'all';
  }
  if (typed === undefined && !hasTokens && partsOf(to).lovelace === undefined) {
    throw new UsageError("Give an amount of ada, a --token, or both. A handle needs single quotes, as in '$alice'.");
  }
  return typed === undefined ? undefined : readAda(typed);
}

function intentOf(args: Arguments, lovelace: string | undefined, assets: Assets): Intent {
  const [address = ''] = args.operands;
  const what = lovelace === 'all' ? { everythingTo: address } : { payments: [{ address, lovelace, assets }] };
  return { ...what, message: args.text('message'), again: args.has('again') };
}

function draftJson({ id, fee, withdrawn, outputs, expiresAt, repeats, alreadyPaid, handles = [], left }: Draft) {
  return { id, fee, withdrawn, outputs, expiresAt, repeats, alreadyPaid, handles, left };
}

async function isApproved(args: Arguments, prompts: Prompts): Promise<boolean> {
  if (args.has('yes')) return true;
  const answer = await prompts.ask('Send it? [y/N] ', { secret: false });
  if (answer === undefined && !process.stdin.isTTY) {
    throw new UsageError('Nobody answered, so nothing was sent. --yes sends without asking.');
  }
  return /^y(es)?$/i.test(answer?.trim() ?? '');
}

interface Payment {
  account: Account;
  draft: Draft;
  /** They end the review. */
  warnings: string[];
  /** Called once it is signed, before it is sent. */
  onAgreed(): Promise<unknown>;
}

async function payFrom(
  { account, draft, warnings, onAgreed }: Payment,
  args: Arguments,
  signal: AbortSignal,
): Promise<Result> {
  const json = { ...draftJson(draft), wallet: account.wallet.id, state: 'draft' };
  const message = args.has('message') ? `Message, which is public: ${args.text('message')}` : undefined;
  const review = [describeDraft(draft, account), message, ...warnings].filter(Boolean).join('\n');
  const path = args.text('out');
  if (path) await writeNew(path, transactionFile(draft.cbor, account.parameters.era, { signed: false }));
  if (path || args.has('dry-run')) {
    const end = path ? `Nothing was sent. The unsigned transaction is in ${path}.` : 'Nothing was sent.';
    return { json: { ...json, cbor: draft.cbor }, text: `${review}\n${end}` };
  }
  if (!account.wallet.keys) {
    throw new PerdixError(
      'input',
      "This wallet's keys are not here. --out FILE saves the payment for signing elsewhere.",
    );
  }

  const note = args.has('yes') ? undefined : provisionalNote(account.provisional);
  console.error(printable([review, note].filter(Boolean).join('\n')));
  const signed = await withPrompts(async (prompts) => {
    if (!(await isApproved(args, prompts))) return undefined;
    return account.spending.sign(draft, await prompts.password(args, 'The spending password: '));
  });
  if (!signed || signal.aborted) return { json, text: 'Nothing was sent.', exitCode: EXIT.unfinished };
  await onAgreed();
  return resultOf(await submitFrom(account, signed.cbor, sendOptions(args)), json);
}

export const pay: Command = {
  name: 'pay',
  usage: 'TO [ADA | all] --source S --data DIR [options]',
  summary: "Pay ada and tokens to an address, a payment link or a '$handle', after a review",
  operands: { least: 1, most: 2 },
  options: {
    wallet: { value: 'NAME', help: "The wallet's name or id, if there are several" },
    account: { value: 'N', help: "The account's index (default: the wallet's first)" },
    token: {
      value: 'TOKEN=AMOUNT',
      repeats: true,
      help: 'In whole tokens. TOKEN is a ticker, name, fingerprint or policy.name',
    },
    units: { value: 'TOKEN=N', repeats: true, help: "In the token's smallest units, whatever its decimals are" },
    message: { value: 'TEXT', help: 'A public message (CIP-20)' },
    yes: { help: 'Send without asking' },
    'dry-run': { help: 'Show the review, and send nothing' },
    out: { value: 'FILE', help: "Save it unsigned, in cardano-cli's format, and send nothing" },
    'handle-policy': { value: 'HEX', help: "The policy of a private network's handles, which is then remembered" },
    ...passwordOption("the wallet's spending"),
    ...SENDING_OPTIONS,
  },
  async run(args) {
    const [lovelace, index] = [amountIn(args), args.integer('account', 0, 2 ** 31 - 1)];
    const known = new KnownDecimals(walletsFolder(args));
    const accountIn = async (wallets: Wallets) => wallets.account(await chosenWallet(args, wallets), index);

    async function beforeSync(wallets: Wallets) {
      if (args.has('token') && (await wallets.client.status()))
        await noteDecimals(args, await accountIn(wallets), known);
    }

    async function payAtTip(wallets: Wallets, signal: AbortSignal) {
      await wallets.names.keepUp({ sources: args.all('source') });
      const account = await accountIn(wallets);
      await account.refresh();
      if (args.has('handle-policy')) await wallets.tokens.setHandlePolicy(args.required('handle-policy'));
      const { assets, whole, warnings } = await typedTokens(args, account, known);
      const draft = await account.spending.draft(intentOf(args, lovelace, assets));
      const onAgreed = () => Promise.all(whole.map((token) => known.accept(token)));
      return payFrom({ account, draft, warnings, onAgreed }, args, signal);
    }

    return atTip(args, payAtTip, beforeSync);
  },
};

/** One file may also hold the bare transaction, as bytes or in hex. */
async function transactionIn(paths: string[]): Promise<string> {
  const files = await Promise.all(paths.map((path) => readWhole(path, { atMost: LARGEST_FILE }, 'input')));
  const only = files.length === 1 ? files[0] : undefined;
  // A transaction is a CBOR list of three or four parts.
  if (only?.[0] === 0x83 || only?.[0] === 0x84) return hex.encode(only);
  const text = new TextDecoder().decode(only).trim().toLowerCase();
  if (/^8[34]([\da-f]{2})+$/.test(text)) return text;
  return readSigningFiles(files.map((bytes) => new Blob([new Uint8Array(bytes)])));
}

export const submit: Command = {
  name: 'submit',
  usage: 'FILE… --source S --data DIR [options]',
  summary: "Check a signed transaction by the ledger's rules, and send it. Further files add their signatures",
  operands: { least: 1, most: Infinity },
  options: SENDING_OPTIONS,
  async run(args) {
    const cbor = await transactionIn(args.operands);
    return atTip(args, async (wallets) => {
      const accounts = await allAccounts(wallets);
      for (const account of accounts) await account.refresh();
      return resultOf(await submitAny(wallets, accounts, cbor, sendOptions(args)));
    });
  },
};
