// An NFT's metadata: from its CIP-68 datum in the ledger, or else from the transaction that last minted it (CIP-25).
import { hex } from '@scure/base';
import { printable } from '../../base/printable';
import type { Client } from '../../client/client-api';
import type { TokenHolder } from '../../protocol/types';
import { datumProperties, hasLabel, isAmbiguous, referenceOf } from './cip68';
import { LONGEST_NAME, shortText } from './claims';
import { integerIn, listIn, propertiesIn, textIn, type Item, type Properties } from './properties';
import type { Holder, Nft, NftMetadata, NftPicture } from './tokens-api';

const [LONGEST_DESCRIPTION, LONGEST_TRAIT, MOST_TRAITS, MOST_FILES] = [1000, 200, 40, 20];
const NOT_TRAITS = /^(name|image|logo|description|files|mediaType)$/;
const TRAIT_GROUPS = /^(attributes|traits|properties)$/i;
/** Many minters leave out the scheme. */
const BARE_IPFS = /^(Qm[1-9A-HJ-NP-Za-km-z]{44}|baf[a-z2-7]{50,})(\/|$)/;

const clipped = (text: string | undefined, longest: number) =>
  printable([...(text ?? '').trim()].slice(0, longest).join('')) || undefined;

function pictureAt(item: Item): NftPicture[] {
  const uri = textIn(item)?.trim() ?? '';
  if (/^data:image\//i.test(uri)) return [{ uri, onChain: true }];
  if (/[\s\p{C}]/u.test(uri)) return [];
  if (BARE_IPFS.test(uri)) return [{ uri: `ipfs://${uri}`, onChain: false }];
  return /^(https|ipfs|ar):\/\/./.test(uri) ? [{ uri, onChain: false }] : [];
}

function traitsIn(properties: Properties, nested = false): NftMetadata['traits'] {
  return [...properties].flatMap(([key, item]): NftMetadata['traits'] => {
    if (!nested && NOT_TRAITS.test(key)) return [];
    if (!nested && TRAIT_GROUPS.test(key)) {
      return [item, ...listIn(item)].flatMap((group) => traitsIn(propertiesIn(group), true));
    }
    const [name, value] = [key, textIn(item) ?? integerIn(item)?.toString()].map((it) => clipped(it, LONGEST_TRAIT));
    return name && value ? [[name, value]] : [];
  });
}

function metadataOf(properties: Properties, origin: Pick<NftMetadata, 'standard' | 'tx' | 'latest'>): NftMetadata {
  const files = listIn(properties.get('files')).slice(0, MOST_FILES).map(propertiesIn);
  const typeOf = (file: Properties) => shortText(textIn(file.get('mediaType')), LONGEST_NAME) ?? 'unknown';
  const pictures = [
    properties.get('image'),
    properties.get('logo'),
    ...files.filter((file) => typeOf(file).startsWith('image/')).map((file) => file.get('src')),
  ].flatMap(pictureAt);
  return {
    ...origin,
    name: shortText(textIn(properties.get('name')), LONGEST_NAME) ?? null,
    description: clipped(textIn(properties.get('description')), LONGEST_DESCRIPTION) ?? null,
    picture: pictures.find(({ onChain }) => onChain) ?? pictures[0] ?? null,
    files: files.map(typeOf),
    traits: traitsIn(properties).slice(0, MOST_TRAITS),
  };
}

/** Undefined if it has no reference token. `holders` are those of that. */
function fromDatum(asset: string, holders: TokenHolder[] = []): Nft['metadata'] | undefined {
  const [holder] = holders;
  if (isAmbiguous(holders)) return 'ambiguous';
  if (holder?.datum === undefined) return undefined;
  return metadataOf(datumProperties(asset, holder.datum), { standard: 'CIP-68', tx: holder.tx, latest: true });
}

/** The oldest transaction that gave the account each token, which is the nearest to its mint. */
function firstReceipts(account: Holder, assets: string[]): Map<string, string> {
  const [wanted, receipts] = [new Set(assets), new Map<string, string>()];
  for (const row of account.history().moving(assets)) {
    if (!row.transaction) continue;
    for (const [asset, change] of Object.entries(row.assets)) {
      if (wanted.has(asset) && !change.startsWith('-')) receipts.set(asset, row.transaction.id);
    }
  }
  return receipts;
}

export async function readNfts(account: Holder, assets: string[], client: Client): Promise<Nft[]> {
  const labelled = assets.filter((asset) => hasLabel(asset, 'nft', 'richFungible'));
  const holders = await client.tokenHolders({ assets: labelled.map(referenceOf) });
  const found = new Map(labelled.map((asset, at) => [asset, fromDatum(asset, holders[at])]));

  const rest = assets.filter((asset) => found.get(asset) === undefined);
  // A currency has moved too often to be worth following back to its mint.
  const held = account.summary().assets;
  const receipts = firstReceipts(
    account,
    rest.filter((asset) => held[asset] === '1'),
  );
  const { complete, mints } = await client.tokenMints({
    tokens: rest.map((asset) => ({ asset, seenIn: receipts.get(asset) })),
  });
  for (const [at, mint] of mints.entries()) {
    if (!mint) continue;
    const { metadata, tx, latest } = mint;
    found.set(rest[at]!, metadataOf(propertiesIn(hex.decode(metadata)), { standard: 'CIP-25', tx, latest }));
  }
  return assets.map((asset) => ({ asset, metadata: found.get(asset) ?? (complete ? 'none' : 'notKept') }));
}
