<!-- @component The whole page, where the engine cannot run. -->
<script lang="ts">
  import Heading from '../components/Heading.svelte';
  import Notice from '../components/Notice.svelte';
  import Masthead from './Masthead.svelte';

  const { message }: { message: string } = $props();
</script>

<Masthead />
<main class="page stack">
  <Heading title="Perdix cannot start here" />
  <Notice tone="bad"><p>{message}</p></Notice>
  <p class="muted">
    Run <code>npm start</code> or <code>perdix serve</code>, and open the address that it prints in a current browser.
  </p>
</main>
