// A token's amount as it was typed. The text stays tied to the decimals under which it was typed: an issuer, a registry
// or another tab can change a token's decimals at any moment, and the same text would then send another amount.
import { WalletError } from '../../../workers/base';
import type { Amount } from '../../../workers/protocol';
import { formatTokens, readQuantity, tokensText, type TokenInfo } from '../../../workers/wallet';

export class TypedToken {
  readonly asset: string;
  text = $state('');
  #decimals = $state<number | null>(null);

  constructor(asset: string) {
    this.asset = asset;
  }

  /** In smallest units. Undefined if the text is no amount. */
  get quantity(): Amount | undefined {
    try {
      return readQuantity(this.text, this.#decimals);
    } catch {
      return undefined;
    }
  }

  type(text: string, { decimals }: TokenInfo): void {
    [this.text, this.#decimals] = [text, decimals];
  }

  isOutdated({ decimals }: TokenInfo): boolean {
    return this.text.trim() !== '' && (decimals ?? 0) !== (this.#decimals ?? 0);
  }

  /** Writes the same quantity with the token's present decimals. */
  convert(info: TokenInfo): void {
    this.type(tokensText(this.quantity!, info), info);
  }

  changeOfUnit({ decimals }: TokenInfo): string {
    const [before, now] = [this.#decimals, decimals].map((it) => it ?? 'unknown');
    return `This token’s decimals changed from ${before} to ${now} after you typed this. Choose what to send.`;
  }

  read(info: TokenInfo, held: Amount = '0'): Amount {
    const refuse = (message: string) => new WalletError('badAmount', message);
    if (this.isOutdated(info)) throw refuse(this.changeOfUnit(info));
    const quantity = readQuantity(this.text, info.decimals);
    if (quantity === '0') throw refuse(`Send at least ${formatTokens('1', info)}, or remove the token.`);
    if (BigInt(quantity) > BigInt(held)) throw refuse(`You have only ${formatTokens(held, info)}.`);
    return quantity;
  }
}
