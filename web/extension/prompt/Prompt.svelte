<!-- @component The window in which the user answers a site. It closes when the offscreen document lets go of it. -->
<script lang="ts">
  import type { Networks } from '../../state/networks.svelte';
  import SignBatch from '../../views/dapp/SignBatch.svelte';
  import SignData from '../../views/dapp/SignData.svelte';
  import SignTransaction from '../../views/dapp/SignTransaction.svelte';
  import Window from '../components/Window.svelte';
  import WithAccount from '../components/WithAccount.svelte';
  import { PORTS, type Outcome, type Question } from '../messages';
  import Connect from './Connect.svelte';
  import OfferCollateral from './OfferCollateral.svelte';

  const PROMPTS = { signTx: SignTransaction, signTxs: SignBatch, signData: SignData };

  const { networks }: { networks: Networks } = $props();
  let question = $state.raw<Question>();

  const port = chrome.runtime.connect({ name: PORTS.prompt + location.search.slice(1) });
  port.onMessage.addListener((asked: Question) => (question = asked));
  port.onDisconnect.addListener(() => window.close());

  const onsettle = (outcome: Outcome) => port.postMessage(outcome);
</script>

<Window {networks}>
  {#if question?.method === 'enable'}
    <Connect origin={question.origin} {onsettle} />
  {:else if question?.method === 'getCollateral'}
    {const { origin, wallet, account } = $derived(question)}
    {#if networks.session?.status}
      <WithAccount id={wallet} index={account}>
        {#snippet view(opened)}<OfferCollateral {origin} account={opened.current} />{/snippet}
      </WithAccount>
    {/if}
  {:else if question && networks.session?.status}
    {const { origin, method, params, earlier, wallet, account } = $derived(question)}
    {const Sign = $derived(PROMPTS[method])}
    <WithAccount id={wallet} index={account}>
      {#snippet view(opened)}<Sign {origin} account={opened.current} {params} {earlier} {onsettle} />{/snippet}
    </WithAccount>
  {/if}
</Window>
