<!-- @component An NFT's name: the one in its metadata, unless the user has set another or it could pass for ada. -->
<script lang="ts">
  import { passesForAda, type Nft } from '../../../workers/wallet';
  import TokenName from '../../components/TokenName.svelte';
  import { useWallets } from '../../state/context';

  const { nft }: { nft: Nft } = $props();
  const wallets = useWallets();
  const info = $derived.by(() => {
    const known = wallets.tokens.info(nft.asset);
    const name = typeof nft.metadata === 'string' ? null : nft.metadata.name;
    return name === null || known.sources.name === 'user' || passesForAda(name) ? known : { ...known, name };
  });
</script>

<TokenName {info} />
