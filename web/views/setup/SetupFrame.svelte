<!-- @component The welcome and what the user trusts, around the set-up's form. While it is `hidden`, the form keeps its state. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Card from '../../components/Card.svelte';
  import Heading from '../../components/Heading.svelte';
  import Trust from '../../components/Trust.svelte';
  import { links } from '../../lib/route';

  interface Props {
    /** Whether no network was set up before. */
    first: boolean;
    hidden: boolean;
    network: string;
    headStart: boolean;
    children: Snippet;
  }

  const { first, hidden, network, headStart, children }: Props = $props();
</script>

<div class="setup" {hidden}>
  <div class="welcome">
    {#if !hidden}
      <Heading title={first ? 'Cardano, checked by you' : 'Add a network'}>
        <p class="lead">
          Perdix downloads the chain and checks it here, in your browser. So your wallet shows what you own without
          taking a server’s word for it, and no server is asked about your addresses.
        </p>
        {#if first}<p class="returning">Used Perdix before? <a href={links.backup}>Open a backup</a></p>{/if}
      </Heading>
    {/if}
  </div>

  <div class="form"><Card>{@render children()}</Card></div>

  <section class="trust stack">
    <h2>What you trust</h2>
    <Trust {network} voucher={headStart ? 'whoever made it' : undefined} />
  </section>
</div>

<style>
  .setup:not([hidden]) {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1.5rem 3.5rem;
  }

  .lead {
    font-size: 1.0625rem;
  }

  .returning {
    margin-top: 0.7rem;
  }

  .trust {
    gap: 0.7rem;
  }

  @media (min-width: 62rem) {
    .setup:not([hidden]) {
      grid-template: auto 1fr / minmax(0, 1fr) 39rem;
    }

    .form {
      grid-area: 1 / 2 / 3;
    }
  }
</style>
