<!-- @component Leads to the send form, with a token added to its first recipient. -->
<script lang="ts">
  import Icon from '../../components/Icon.svelte';
  import { links } from '../../lib/route';
  import { useAccount } from '../../state/context';
  import { formOf } from '../send/form.svelte';

  const { asset }: { asset: string } = $props();
  const account = useAccount();
  const held = $derived(
    account.current.kind === 'account' ? account.current.spending.spendable().assets[asset] : undefined,
  );

  function add() {
    const form = formOf(account.current);
    form.everything = false;
    form.recipients[0]?.addToken(account.current.tokens.info(asset), held);
  }
</script>

{#if held}
  <a class="button primary" href={links.wallet(account.current, 'send')} onclick={add}><Icon name="out" />Send</a>
{/if}
