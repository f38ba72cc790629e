<!-- @component All that a transaction which was built elsewhere would do, after what the user should beware of. -->
<script lang="ts">
  import Notice from '../../components/Notice.svelte';
  import { useWallets } from '../../state/context';
  import Scripts from '../transaction/Scripts.svelte';
  import Deeds from './Deeds.svelte';
  import Destinations from './Destinations.svelte';
  import Effect from './Effect.svelte';
  import type { Reviewed } from './reviewed';
  import { cautionsOf } from './wording';

  const { review }: { review: Reviewed } = $props();
  const wallets = useWallets();
  const { outputs, check } = $derived(review);
  const values = $derived([check.mint, ...[...outputs, ...check.collateral].map(({ assets }) => assets)]);
  const lacksDecimals = (asset: string) => wallets.tokens.info(asset).decimals === null;
</script>

{#each cautionsOf(review) as { title, text, grave } (title)}
  <Notice tone={grave ? 'bad' : 'warn'} {title}><p>{text}</p></Notice>
{/each}
<Effect {review} />
<Deeds {review} />
<Destinations {outputs} />
{#if values.some((assets) => Object.keys(assets).some(lacksDecimals))}
  <p class="note">Where a token’s decimals are unknown, its quantity is in its smallest unit.</p>
{/if}
{#if check.scripts.length > 0}<Scripts scripts={check.scripts} />{/if}
