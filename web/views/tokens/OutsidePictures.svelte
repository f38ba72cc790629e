<!-- @component Says what fetching pictures from outside the chain reveals, and does so only when the user asks. -->
<script lang="ts">
  import { PerdixError } from '../../../workers/base';
  import Field from '../../components/Field.svelte';
  import FormError from '../../components/FormError.svelte';
  import Notice from '../../components/Notice.svelte';
  import { counted } from '../../lib/format';
  import { gatewayKindOf, outsidePicture, outsideUrl } from '../../lib/pictures';
  import { problemOf } from '../../lib/problem';
  import { Action } from '../../state/action.svelte';
  import { fetched, gateways, keepFetched } from './fetched.svelte';

  const AT_ONCE = 4;
  const GATEWAY_NAMES = { ipfs: 'IPFS gateway', ar: 'Arweave gateway' };

  /** `ondone` is called once all of them have come. */
  const { uris, ondone }: { uris: string[]; ondone?: () => void } = $props();
  const action = new Action();
  const leaving = new AbortController();
  const several = $derived(uris.length > 1);
  const places = $derived(
    uris.map((uri) => {
      const kind = gatewayKindOf(uri);
      return { uri, kind, url: outsideUrl(uri, kind ? gateways[kind] : '') };
    }),
  );
  const kinds = $derived([...new Set(places.flatMap(({ kind }) => kind ?? []))]);
  const hosts = $derived([...new Set(places.flatMap(({ url }) => url?.host ?? []))]);
  const ready = $derived(places.every(({ url }) => url));
  $effect(() => () => leaving.abort());

  /** One that fails does not hold up the others. */
  async function fetchAll() {
    const due = places.filter(({ uri }) => !fetched.has(uri));
    const failures: unknown[] = [];
    async function work() {
      for (let place; !leaving.signal.aborted && (place = due.shift());) {
        try {
          keepFetched(place.uri, await outsidePicture(place.url!, leaving.signal));
        } catch (error) {
          failures.push(error);
        }
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    if (failures.length === 0) return !leaving.signal.aborted ? ondone?.() : undefined;
    const count = several ? `${counted(failures.length, 'picture')} could not be fetched. ` : '';
    throw new PerdixError('source', count + problemOf(failures[0]).message);
  }
</script>

<Notice tone="calm" title={several ? 'These pictures are not in the chain' : 'The picture is not in the chain'}>
  <p>
    Fetching shows your IP address and {several ? 'these NFTs' : 'this NFT'} to
    <strong>{hosts.join(' and ') || 'the host'}</strong>, and to any host that it redirects to. They can then link you
    to this wallet. Perdix cannot check what they send.
  </p>
  {#each kinds as kind (kind)}
    <Field
      label={GATEWAY_NAMES[kind]}
      error={places.some((place) => place.kind === kind && !place.url)
        ? 'Enter a web address, such as that of your own node.'
        : undefined}
      bind:value={gateways[kind]}
    />
  {/each}
  <FormError message={ready || kinds.length > 0 ? action.problem?.message : 'The picture’s address cannot be read.'} />
  {#snippet actions()}
    <button
      type="button"
      class="button"
      aria-disabled={action.busy || !ready}
      onclick={() => ready && action.run(fetchAll)}
    >
      {action.busy ? 'Fetching…' : several ? 'Fetch the pictures' : 'Fetch the picture'}
    </button>
  {/snippet}
</Notice>
