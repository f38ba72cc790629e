// What is typed into the send form, and what it means. It outlives the view, so that a look at another tab loses nothing.
import { messageOf, WalletError } from '../../../workers/base';
import type { Amount, Assets, ChainParameters } from '../../../workers/protocol';
import {
  adaText,
  isHandle,
  lovelaceIn,
  paymentOutputs,
  readAda,
  readAddress,
  tokensText,
  type Account,
  type Address,
  type Intent,
  type ResolvedHandle,
  type TokenInfo,
} from '../../../workers/wallet';
import type { Origin } from './checkout.svelte';
import { TypedToken } from './typed-token.svelte';

export type Attempt<Value> = { value: Value; error?: undefined } | { value?: undefined; error: string };

export interface Reading {
  address: Attempt<Address>;
  /** If the address was given as a handle. */
  handle?: string;
  /** Undefined for the least that the ledger allows. */
  lovelace: Attempt<Amount | undefined>;
  quantities: Attempt<Amount>[];
  assets: Assets;
  /** Known once the address is. */
  minimum: bigint | undefined;
}

/** How much of the `total` can be sent depends on the whole payment, so the draft decides that. */
export interface Held {
  total: bigint;
  assets: Assets;
}

function attempt<Value>(read: () => Value): Attempt<Value> {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof WalletError) return { error: error.message };
    throw error;
  }
}

export class Recipient {
  address = $state('');
  ada = $state('');
  tokens = $state<TypedToken[]>([]);
  /** The last answer about a handle, and the text for which it was asked. */
  lookUp = $state.raw<{ text: string; found: Attempt<ResolvedHandle> }>();

  /** Undefined unless the address is a handle, and the ledger has answered for it. */
  get found(): Attempt<ResolvedHandle> | undefined {
    return this.lookUp?.text === this.address ? this.lookUp.found : undefined;
  }

  async lookUpHandle({ tokens }: Account): Promise<void> {
    const text = this.address;
    if (!isHandle(text)) return;
    const found = await tokens.resolveHandle(text).then(
      (value) => ({ value }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    if (text === this.address) this.lookUp = { text, found };
  }

  /** The only one of its kind needs no amount to be typed. */
  addToken(info: TokenInfo, held: Amount | undefined): void {
    if (this.tokens.some(({ asset }) => asset === info.asset)) return;
    const token = new TypedToken(info.asset);
    if (held === '1') token.type(tokensText(held, info), info);
    this.tokens.push(token);
  }

  #readAddress(parameters: ChainParameters): Attempt<Address> {
    if (!isHandle(this.address)) return attempt(() => readAddress(this.address, parameters));
    const { value, error = 'Looking for this handle…' } = this.found ?? {};
    return value ? attempt(() => readAddress(value.address, parameters)) : { error };
  }

  read({ parameters, tokens }: Account, held: Held): Reading {
    const address = this.#readAddress(parameters);
    const quantities = this.tokens.map((token) =>
      attempt(() => token.read(tokens.info(token.asset), held.assets[token.asset])),
    );
    const assets = Object.fromEntries(this.tokens.map(({ asset }, at) => [asset, quantities[at]?.value ?? '1']));
    const to = address.value;
    const lovelace = attempt(() => {
      if (this.ada.trim() === '' && this.tokens.length > 0) return undefined;
      const amount = readAda(this.ada);
      if (BigInt(amount) > held.total) {
        throw new WalletError('notEnoughMoney', `This account has only ${adaText(held.total)} ada in all.`);
      }
      if (to) paymentOutputs(to, { lovelace: amount, assets }, parameters);
      return amount;
    });
    const minimum = to && lovelaceIn(paymentOutputs(to, { assets }, parameters));
    return { address, handle: this.found?.value?.handle, lovelace, quantities, assets, minimum };
  }

  /** A pasted payment link becomes its address, and its amount goes where it can be seen and changed. */
  enter(text: string, parameters: ChainParameters): void {
    const isTyping = text.slice(0, -1) === this.address;
    const link = isTyping ? undefined : attempt(() => readAddress(text, parameters)).value;
    this.address = link?.lovelace === undefined ? text : link.address;
    if (link?.lovelace !== undefined) this.ada = adaText(link.lovelace);
  }
}

export class SendForm {
  recipients = $state([new Recipient()]);
  /** All goes to the only recipient. */
  everything = $state(false);
  message = $state('');
  /** The only outputs to spend, if the user has chosen some. */
  inputs = $state.raw<string[]>();
  /** Whether it has been submitted, after which an empty field is a fault too. */
  tried = $state(false);

  /** Undefined while a field has an error. */
  intent(readings: Reading[]): Intent | undefined {
    const { message, inputs } = this;
    if (this.everything) {
      const to = readings[0]?.address.value;
      return to && { everythingTo: readings[0]!.handle ?? to.address, message, inputs };
    }
    const fields = readings.flatMap(({ address, lovelace, quantities }) => [address, lovelace, ...quantities]);
    if (fields.some(({ error }) => error)) return undefined;
    const payments = readings.map(({ address, handle, lovelace, assets }) => {
      return { address: handle ?? address.value!.address, lovelace: lovelace.value, assets };
    });
    return { payments, message, inputs };
  }

  /** The form as it is now. Neither step touches what the user has typed since. */
  origin(): Origin {
    const { recipients, everything, message, inputs } = this;
    const typed = this.#typed;
    return {
      clear: () => {
        if (this.#typed !== typed) return;
        Object.assign(this, { recipients: [new Recipient()], everything: false, message: '', tried: false });
        this.inputs = undefined;
      },
      restore: () => {
        if (this.#typed === new SendForm().#typed) Object.assign(this, { recipients, everything, message, inputs });
      },
    };
  }

  get #typed(): string {
    const recipients = this.recipients.map(({ address, ada, tokens }) => [
      address,
      ada,
      tokens.map(({ asset, text }) => [asset, text]),
    ]);
    return JSON.stringify([recipients, this.everything, this.message, this.inputs]);
  }
}

const forms = new WeakMap<Account, SendForm>();

export function formOf(account: Account): SendForm {
  if (!forms.has(account)) forms.set(account, new SendForm());
  return forms.get(account)!;
}
