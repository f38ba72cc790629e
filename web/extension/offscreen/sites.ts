// What a site may ask, and whether it may. Its grant is read for every call, so a revocation holds at once.
import { answer, API_ERROR, checkSigning, DappError, declined, isSigning, SignedLately } from '../../../workers/dapp';
import { loadSettings, openRecords } from '../../../workers/platform/browser';
import { unlessFault } from '../../../workers/records';
import { walletsIn } from '../../../workers/wallet';
import type { Networks } from '../../state/networks.svelte';
import type { Session } from '../../state/session.svelte';
import { Grants, type Access, type Grant } from '../grants';
import { isCatchingUp, lagOf } from '../lag';
import type { Call, Outcome } from '../messages';
import type { CollateralOffers } from './collateral-offers';
import type { Prompts, Request } from './prompts';
import { until } from './until.svelte';

export type Caller = Pick<Request, 'asker' | 'gone'>;

/** Their answers would be wrong from a part of the chain. */
const READS_THE_CHAIN = [
  'getBalance',
  'getUtxos',
  'getCollateral',
  'getUsedAddresses',
  'getUnusedAddresses',
  'getRegisteredPubStakeKeys',
  'getUnregisteredPubStakeKeys',
];

/** Long enough for a store to open, and for the few blocks of a short absence. */
const PATIENCE_MS = 15_000;

const wallets = walletsIn(openRecords);

/** Whether a grant's account can be used. It cannot while its wallet's record is damaged. */
async function isUsable({ wallet, account }: Access): Promise<boolean> {
  const saved = await wallets.get(wallet).catch(unlessFault);
  return saved?.accounts.some(({ index }) => index === account) ?? false;
}

export class Sites {
  readonly #networks: Networks;
  readonly #prompts: Prompts;
  readonly #offers: CollateralOffers;
  readonly #grants = new Grants(() => void this.#closeOutdatedPrompts());
  /** By origin. Calls of `enable` that overlap share a prompt. */
  readonly #approvals = new Map<string, Promise<Outcome>>();
  readonly #signed = new SignedLately();

  constructor(networks: Networks, prompts: Prompts, offers: CollateralOffers) {
    this.#networks = networks;
    this.#prompts = prompts;
    this.#offers = offers;
  }

  async serve(caller: Caller, { method, params, connection }: Omit<Call, 'id'>): Promise<Outcome> {
    const { origin } = caller.asker;
    if (method === 'isEnabled') return { result: (await this.#usableGrant(origin)) !== undefined };
    if (method === 'enable') return this.#enable(caller);

    const grant = await this.#check(origin, connection);
    if (method === 'checkConnection') return {};
    const session = await this.#sessionFor(grant, READS_THE_CHAIN.includes(method)).finally(() =>
      this.#check(origin, connection),
    );
    const account = await session.wallets.api.account(grant.wallet, grant.account);
    await account.refresh();
    if (!isSigning(method)) {
      await this.#check(origin, connection);
      if (method === 'getCollateral') this.#offers.consider(caller, params, account);
      return { result: await answer(method, params, { account, sources: session.profile.sources }) };
    }

    const earlier = method === 'signData' ? [] : this.#signed.of(origin);
    await checkSigning(method, params, account, earlier);
    await this.#check(origin, connection);
    const question = { origin, method, params, earlier, wallet: grant.wallet, account: grant.account } as const;
    const outcome = await this.#prompts.ask({ ...caller, question, connection, declined: declined(method) });
    if (method === 'signTx' && !('error' in outcome)) {
      await this.#signed.keep(origin, params[0] as string, outcome.result as string, account);
    } else if (method === 'signTxs' && !('error' in outcome)) {
      for (const [index, { cbor }] of (params[0] as { cbor: string }[]).entries()) {
        await this.#signed.keep(origin, cbor, (outcome.result as string[])[index]!, account);
      }
    }
    await this.#check(origin, connection);
    return outcome;
  }

  /** Call when the network or the list of wallets changes. A wallet that is restored later starts with no sites. */
  async review(): Promise<void> {
    for (const grant of await this.#grants.all()) {
      if (!(await isUsable(grant))) await this.#grants.revoke(grant.origin);
    }
    await this.#closeOutdatedPrompts();
  }

  #closeOutdatedPrompts(): Promise<void> {
    return this.#prompts.review(async ({ asker, connection }) => {
      const found = connection ? await this.#standing(asker.origin, connection) : undefined;
      return found instanceof DappError ? found : undefined;
    });
  }

  async #enable(caller: Caller): Promise<Outcome> {
    const { origin } = caller.asker;
    const grant = await this.#usableGrant(origin);
    if (grant) return { result: grant.connection };
    const approval = this.#approvals.get(origin) ?? this.#approve(caller).finally(() => this.#approvals.delete(origin));
    this.#approvals.set(origin, approval);
    return approval;
  }

  async #approve(caller: Caller): Promise<Outcome> {
    const { origin } = caller.asker;
    const declined = new DappError(API_ERROR.refused, 'The user did not connect this site.');
    const outcome = await this.#prompts.ask({ ...caller, question: { origin, method: 'enable' }, declined });
    if ('error' in outcome) return outcome;
    return { result: (await this.#grants.grant(origin, outcome.result as Access)).connection };
  }

  async #usableGrant(origin: string): Promise<Grant | undefined> {
    const found = await this.#standing(origin, (await this.#grants.get(origin))?.connection);
    return found instanceof DappError ? undefined : found;
  }

  async #check(origin: string, connection: string | undefined): Promise<Grant> {
    const found = await this.#standing(origin, connection);
    if (found instanceof DappError) throw found;
    return found;
  }

  /** The grant behind an API object, or why it has none. */
  async #standing(origin: string, connection: string | undefined): Promise<Grant | DappError> {
    const grant = await this.#grants.get(origin);
    if (!grant || !(await isUsable(grant))) {
      return new DappError(API_ERROR.refused, 'This site is not connected to Perdix. Call enable().');
    }
    if (grant.connection !== connection || grant.store !== (await loadSettings()).current) {
      return new DappError(API_ERROR.accountChange, 'The account or the network has changed. Call enable() again.');
    }
    return grant;
  }

  async #sessionFor({ store }: Grant, caughtUp: boolean): Promise<Session> {
    const open = () => {
      const { session } = this.#networks;
      return session?.profile.store === store && session.phase !== 'opening' ? session : undefined;
    };
    const isReady = (session?: Session) => session && !(caughtUp && isCatchingUp(session));
    await until(() => isReady(open()), PATIENCE_MS);
    const session = open();
    if (!session?.status) throw new DappError(API_ERROR.internalError, 'Perdix has no chain to answer from yet.');
    const lag = lagOf(session);
    if (caughtUp && lag?.unfinished) throw new DappError(API_ERROR.internalError, lag.message);
    return session;
  }
}
