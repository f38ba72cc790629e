<!-- @component The labels whose rows have left the history, so that none disappears without a word. -->
<script lang="ts">
  import Card from '../../components/Card.svelte';
  import FormError from '../../components/FormError.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Pager from '../../components/Pager.svelte';
  import { Action } from '../../state/action.svelte';
  import { useAccount } from '../../state/context';

  const PAGE_SIZE = 10;

  const account = useAccount();
  const action = new Action();
  const labels = $derived(account.current.labelsWithoutRows());
  let offset = $state(0);
</script>

{#if labels.length > 0}
  <Card title="Labels without a row">
    <p class="note">
      Their rows are not in the history now. A transaction may have been taken back or not have arrived yet, and an
      opening balance goes once the earlier history is there. If a row returns, its label is on it again.
    </p>
    <ul>
      {#each labels.slice(offset, offset + PAGE_SIZE) as { row, text } (row)}
        <li class="spread">
          <div>
            <strong><bdi>{text}</bdi></strong>
            <p class="note">
              {#if row === 'opening'}Opening balance{:else}<Identifier text={row} what="the row’s id" />{/if}
            </p>
          </div>
          <button
            type="button"
            class="button small"
            aria-label="Delete the label {text}"
            onclick={() => action.run(() => account.current.setLabel(row, ''))}
          >
            Delete
          </button>
        </li>
      {/each}
    </ul>
    <FormError message={action.problem?.message} />
    <Pager label="Pages of labels" total={labels.length} size={PAGE_SIZE} bind:offset />
  </Card>
{/if}

<style>
  li {
    padding-block: 0.7rem;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
</style>
