<script lang="ts">
  import DemoWalletOffer from '../demo/DemoWalletOffer.svelte';
  import WaysToAdd from './add/WaysToAdd.svelte';
  import Incomplete from './Incomplete.svelte';
</script>

<svelte:head><title>Welcome · Perdix</title></svelte:head>

<div>
  <img src="{import.meta.env.BASE_URL}icon.svg" alt="" width="88" height="88" />
  <h1>Welcome to Perdix</h1>
  <p class="muted">Your keys stay on this device, and so does the checking. No server is asked what you own.</p>
</div>
<WaysToAdd />
<DemoWalletOffer />
<Incomplete>You can add a wallet now. It fills in as the chain is checked.</Incomplete>

<style>
  div {
    display: grid;
    gap: 0.8rem;
    justify-items: center;
    padding-block: clamp(0.5rem, 6vw, 4rem) clamp(0.5rem, 3vw, 1.5rem);
    text-align: center;
  }

  p {
    max-width: 30rem;
    font-size: 1.0625rem;
    text-wrap: balance;
  }
</style>
