<!-- @component All that the user has to take on trust. -->
<script lang="ts">
  import { NETWORK_NAMES } from '../../workers/network';
  import { inExtension } from '../../workers/platform/browser';

  const GENESIS: Record<string, string> = {
    private: 'It comes from the files that you chose.',
    demo: 'It comes from the demo’s host, which also has all the stake.',
  };

  /** `voucher` is on whose word a snapshot is taken, while one is. */
  const { network, voucher }: { network: string; voucher?: string } = $props();
  const isPublic = $derived(network === '' || NETWORK_NAMES.some((name) => name === network));
</script>

<ul>
  {#if voucher}
    <li>
      <strong>The snapshot, until it is proven.</strong>
      It is taken on the word of <bdi>{voucher}</bdi>. A false one could show money that is not there.
    </li>
  {/if}
  <li>
    {#if inExtension()}
      <strong>This extension, and whoever gave it to you.</strong>
      Build it yourself to be sure.
    {:else}
      <strong>This app, and whoever hosts it.</strong>
      It came from {location.host}, which could change its code. Serve it yourself to be sure.
    {/if}
  </li>
  <li>
    <strong>The network’s genesis.</strong>
    {GENESIS[network] ?? (isPublic ? 'Its hashes are built into the app.' : 'It came with the app, from its host.')}
  </li>
  <li><strong>This device’s clock,</strong> and that most of the stake is honest, as Cardano itself assumes.</li>
  <li>
    <strong>Not the sources.</strong>
    They can hold blocks back, so the age of the newest one is always shown, and one honest source among several is enough.
    They never learn what you look up.
  </li>
</ul>

<style>
  ul {
    display: grid;
    gap: 0.6rem;
    color: var(--muted);
  }

  strong {
    color: var(--ink);
  }
</style>
