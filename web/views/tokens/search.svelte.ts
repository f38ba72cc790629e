// The search of an account's tokens. An NFT is also found by the name in its metadata, which is read once a search begins.
import { nftNames } from '../../lib/nft-names';
import { tokensMatching, type Token } from '../../lib/tokens';
import { useAccount } from '../../state/context';
import { Query } from '../../state/query.svelte';

/** Call it as a component starts, and derive from the function that it returns. */
export function useTokenSearch(tokens: () => Token[], text: () => string): () => Token[] {
  const account = useAccount();
  const searching = $derived(text().trim() !== '');
  const names = new Query(() => nftNames(account.current, searching ? tokens() : []), {
    subject: () => searching,
    seldom: true,
  });
  return () => tokensMatching(tokens(), text(), account.current.tokens, names.answer);
}
