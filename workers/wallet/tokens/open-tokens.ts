// Gathers what the user, the ledger and the registry say about the tokens of one network, and keeps it up to date.
import { checkInputs } from '../../base/check-inputs';
import { PerdixError } from '../../base/errors';
import { WalletError } from '../../base/wallet-errors';
import { Rerun } from '../../base/rerun';
import { same } from '../../base/same';
import { Turns } from '../../base/turns';
import type { Client } from '../../client/client-api';
import { provisionalStart } from '../../client/provisional';
import type { Names } from '../../names/names-api';
import type { Status } from '../../protocol/types';
import type { OpenRecords } from '../../records/records';
import { unlessFault } from '../../records/table';
import { Datums } from './datums';
import { decide, type Claims } from './decide';
import { HANDLE_POLICIES, handleOf, resolveHandle } from './handles';
import { TOKENS_INPUTS } from './inputs';
import { Namesakes } from './namesakes';
import { readNfts } from './nfts';
import { checkEntry, registryClaims, verifyAhead } from './registry';
import { readPolicy, readSetting, tokenSettingsIn, type SavedTokens } from './settings';
import type { Holder, ResolvedHandle, TokenInfo, Tokens, TokenSetting } from './tokens-api';

/** How many tokens of strangers are remembered, as from the transactions that the user has looked at. */
const MOST_STRANGERS = 5000;
const NO_HANDLE_POLICY =
  'This is a private network, so first name the policy of its handles: in Settings, or with --handle-policy.';
const NOTHING_SAVED: SavedTokens = { version: 1, tokens: {} };

export interface TokensHost {
  client: Client;
  records: OpenRecords;
  names: Names;
  /** `info` may now answer differently. If `saved`, other tabs should read the records again. */
  changed(saved: boolean): void;
}

export class OpenTokens implements Tokens {
  revision = 0;

  readonly #host: TokensHost;
  readonly #datums: Datums;
  readonly #turns = new Turns();
  /** A search or an export wants the entries of all own tokens at once, and checking them then would hold up the page. */
  readonly #verifying = new Rerun(async () => {
    for (const asset of this.#own) {
      const entry = this.#host.names.registryEntry(asset);
      if (entry) await verifyAhead(entry);
    }
  });
  /** Those that an open account has ever held. */
  readonly #own = new Set<string>();
  /** Oldest first. */
  readonly #strangers = new Set<string>();
  readonly #decided = new Map<string, TokenInfo>();
  #network: Status['network'] | undefined;
  #saved = NOTHING_SAVED;
  #ownNames: Namesakes | undefined;
  #registryNames: Namesakes | undefined;

  constructor(host: TokensHost) {
    this.#host = host;
    this.#datums = new Datums(host.client);
    host.names.subscribe(() => {
      this.#registryNames = undefined;
      this.#verifying.ask();
      this.#changed();
    });
    checkInputs(TOKENS_INPUTS, this as Tokens);
  }

  info(asset: string): TokenInfo {
    void this.#host.names.load();
    if (this.#meet(asset)) void this.#readDatums();
    let info = this.#decided.get(asset);
    if (!info) this.#decided.set(asset, (info = this.#decide(asset)));
    return info;
  }

  async load(assets: string[]): Promise<void> {
    for (const asset of assets) this.#meet(asset);
    await Promise.all([this.follow(await this.#host.client.status()), assets.length > 0 && this.#host.names.load()]);
  }

  setting(asset: string): TokenSetting {
    return { ...this.#saved.tokens[asset] };
  }

  async set(asset: string, typed: TokenSetting): Promise<void> {
    const setting = readSetting(typed);
    await this.#save((await this.#status()).network, (saved) => {
      const tokens = Object.entries({ ...saved.tokens, [asset]: setting });
      return { ...saved, tokens: Object.fromEntries(tokens.filter(([, it]) => Object.keys(it).length > 0)) };
    });
  }

  nfts(account: Holder, assets: string[]) {
    return readNfts(account, assets, this.#host.client);
  }

  handleOf(asset: string): string | undefined {
    return handleOf(asset, this.#handlePolicies);
  }

  async resolveHandle(text: string): Promise<ResolvedHandle> {
    const status = await this.#status();
    await this.#readSettings(status.network);
    const advice = status.network.name === 'private' && !this.handlePolicy ? NO_HANDLE_POLICY : undefined;
    if (!provisionalStart(status)) return resolveHandle(text, this.#handlePolicies, this.#host.client, advice);
    throw new WalletError(
      'badHandle',
      'A handle cannot be paid until the head start is proven, since a false snapshot could lead it anywhere. Ask for the address.',
    );
  }

  get handlePolicy(): string | null {
    return (this.#network?.name === 'private' && this.#saved.handlePolicy) || null;
  }

  async setHandlePolicy(typed: string | null): Promise<void> {
    const handlePolicy = typeof typed === 'string' ? readPolicy(typed) : undefined;
    const { network } = await this.#status();
    if (network.name !== 'private') throw new PerdixError('input', `The handle policies of ${network.name} are fixed.`);
    await this.#save(network, (saved) => ({ ...saved, handlePolicy }));
  }

  /** Takes in the store's tip, and what other tabs have saved. */
  async follow(status: Status | null): Promise<void> {
    if (!status) return;
    if (this.#datums.setProvisional(provisionalStart(status) !== null)) this.#changed();
    this.#datums.moveTo(status.tip?.hash);
    await Promise.all([this.#readSettings(status.network), this.#readDatums()]);
  }

  /** Makes `info` complete for the tokens of an account, as of the block `tip`. */
  async keep(assets: string[], tip: string | undefined): Promise<void> {
    const before = this.#own.size;
    for (const asset of assets) {
      this.#own.add(asset);
      this.#datums.want(asset);
    }
    // A new token may be the namesake of one that is shown already.
    if (this.#own.size > before) {
      this.#forgetDecisions();
      this.#verifying.ask();
    }
    this.#datums.moveTo(tip);
    // An account without tokens does not wait for the registry to be read.
    await Promise.all([this.#readDatums(), this.#own.size > 0 && this.#host.names.load()]);
  }

  /** True if its datum has yet to be read. */
  #meet(asset: string): boolean {
    if (this.#own.has(asset) || this.#strangers.has(asset)) return false;
    this.#strangers.add(asset);
    for (const oldest of this.#strangers) {
      if (this.#strangers.size <= MOST_STRANGERS) break;
      this.#strangers.delete(oldest);
      this.#decided.delete(oldest);
      if (!this.#own.has(oldest)) this.#datums.forget(oldest);
    }
    return this.#datums.want(asset);
  }

  #decide(asset: string): TokenInfo {
    const entry = this.#host.names.registryEntry(asset);
    const { signed, unverified, forged = false } = entry ? checkEntry(asset, entry) : {};
    const info = { ...decide(asset, { ...this.#localClaims(asset), signed, unverified }), forgedEntry: forged };
    const isVouchedFor = info.sources.name === 'user' || info.sources.ticker === 'user';
    if (info.resembles || isVouchedFor || handleOf(asset, this.#handlePolicies)) return info;
    // Two tokens may have one name in the registry, and neither is then more suspect. A datum's name gets no such trust.
    const registered = { ...signed, ...unverified };
    const isAsRegistered = (['name', 'ticker'] as const).every((key) => info[key] === (registered[key] ?? null));
    const copiesRegistry = !isAsRegistered && this.#namesInRegistry().hasOther(asset, info, registered);
    return copiesRegistry || this.#namesInWallets().hasOther(asset, info) ? { ...info, resembles: 'token' } : info;
  }

  #localClaims(asset: string): Claims {
    const handle = handleOf(asset, this.#handlePolicies);
    return { user: this.#saved.tokens[asset], datum: handle ? { name: handle, decimals: 0 } : this.#datums.get(asset) };
  }

  /** A look-alike is one whatever its signatures say, so none is checked here. */
  #namesInWallets(): Namesakes {
    if (this.#ownNames) return this.#ownNames;
    const namesakes = (this.#ownNames = new Namesakes());
    for (const asset of this.#own) {
      const entry = this.#host.names.registryEntry(asset);
      namesakes.add(asset, decide(asset, { ...this.#localClaims(asset), unverified: entry && registryClaims(entry) }));
    }
    return namesakes;
  }

  #namesInRegistry(): Namesakes {
    if (this.#registryNames) return this.#registryNames;
    const namesakes = (this.#registryNames = new Namesakes());
    for (const entry of this.#host.names.registryEntries()) {
      namesakes.add(`${entry.subject.slice(0, 56)}.${entry.subject.slice(56)}`, registryClaims(entry));
    }
    return namesakes;
  }

  get #handlePolicies(): string[] {
    return this.handlePolicy ? [this.handlePolicy] : HANDLE_POLICIES;
  }

  async #status(): Promise<Status> {
    const status = await this.#host.client.status();
    if (!status) throw new PerdixError('input', 'There is no chain yet in which to look for tokens. Sync first.');
    return status;
  }

  /** A failure must not hide a balance. What could not be read is asked for again at the next refresh. */
  #readDatums(): Promise<void> {
    return this.#datums.read(() => this.#changed()).catch(() => {});
  }

  /** A damaged record counts as none, and `Wallets.damaged` names it. */
  #readSettings(network: Status['network']): Promise<void> {
    return this.#turns.take(async () => {
      const saved = await tokenSettingsIn(this.#host.records).get(network.identity).catch(unlessFault);
      if (this.#take(network, saved ?? NOTHING_SAVED)) this.#changed();
    });
  }

  #save(network: Status['network'], change: (saved: SavedTokens) => SavedTokens): Promise<void> {
    return this.#turns.take(async () => {
      const table = tokenSettingsIn(this.#host.records);
      this.#take(network, await table.change(network.identity, (saved) => change(saved ?? NOTHING_SAVED)));
      this.#changed(true);
    });
  }

  /** True if it is news. */
  #take(network: Status['network'], saved: SavedTokens): boolean {
    const before = this.#saved;
    [this.#network, this.#saved] = [network, saved];
    return !same(saved, before);
  }

  #forgetDecisions(): void {
    this.revision++;
    this.#decided.clear();
    this.#ownNames = undefined;
  }

  #changed(saved = false): void {
    this.#forgetDecisions();
    this.#host.changed(saved);
  }
}
