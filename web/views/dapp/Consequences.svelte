<!-- @component All that a transaction which was built elsewhere would do, after what the user should beware of. -->
<script lang="ts">
  import Notice from '../../components/Notice.svelte';
  import { TOKEN_UNITS } from '../../lib/wording';
  import Scripts from '../transaction/Scripts.svelte';
  import Deeds from './Deeds.svelte';
  import Destinations from './Destinations.svelte';
  import Effect from './Effect.svelte';
  import type { Reviewed } from './reviewed';
  import { cautionsOf } from './wording';

  const { review }: { review: Reviewed } = $props();
  const { outputs, check } = $derived(review);
  const values = $derived([check.mint, ...[...outputs, ...check.collateral].map(({ assets }) => assets)]);
</script>

{#each cautionsOf(review) as { title, text, grave } (title)}
  <Notice tone={grave ? 'bad' : 'warn'} {title}><p>{text}</p></Notice>
{/each}
<Effect {review} />
<Deeds {review} />
<Destinations {outputs} />
{#if values.some((assets) => Object.keys(assets).length > 0)}<p class="note">{TOKEN_UNITS}</p>{/if}
{#if check.scripts.length > 0}<Scripts scripts={check.scripts} />{/if}
