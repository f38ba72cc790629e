<!-- @component Follows a transaction that has just left. -->
<script lang="ts">
  import Fact from '../../components/Fact.svelte';
  import Icon from '../../components/Icon.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import { links } from '../../lib/route';
  import { useAccount } from '../../state/context';
  import { saveSent } from './files';
  import { standingOf } from './standing';

  const { id, onclose }: { id: string; onclose: () => void } = $props();
  const account = useAccount();
  const sent = $derived(account.current.spending.sent().find((other) => other.id === id));
  const { owner, gap } = $derived(account.current.info);
  const href = $derived(sent?.state === 'confirmed' ? links.transaction(id, { id: owner, gap }) : undefined);
</script>

<div class="standing" role="status" tabindex="-1" {@attach (element) => element.focus()}>
  {#if sent}
    {const { title, tone, icon, text } = $derived(standingOf(sent))}
    <span class={tone}><Icon name={icon} /></span>
    <strong>{title}</strong>
    <p class="muted">{text}</p>
    {#if sent.trouble && !sent.blocked}<p class="note lines">{sent.trouble}</p>{/if}
  {/if}
</div>
<dl><Fact name="Transaction"><Identifier text={id} what="transaction’s id" {href} /></Fact></dl>
<div class="actions">
  {#if sent?.trouble}
    <button type="button" class="button" onclick={() => saveSent(sent, account.current.parameters.era)}>
      <Icon name="down" />Save to a file
    </button>
  {/if}
  <button type="button" class="button primary" onclick={onclose}>Done</button>
</div>

<style>
  .standing {
    display: grid;
    gap: 0.4rem;
    justify-items: center;
    padding-block: 0.5rem;
    text-align: center;
  }

  span {
    display: grid;
    place-items: center;
    width: 3.5rem;
    height: 3.5rem;
    border-radius: 50%;
    font-size: 1.5rem;
  }

  strong {
    font: 600 1.4rem var(--serif);
  }

  .good {
    background: var(--good-wash);
    color: var(--good);
  }

  .warn {
    background: var(--warn-wash);
    color: var(--warn);
  }

  .bad {
    background: var(--bad-wash);
    color: var(--bad);
  }
</style>
