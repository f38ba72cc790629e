<!-- @component Names the policy of a private network's ADA Handles. Those of the public networks are fixed. -->
<script lang="ts">
  import Card from '../../components/Card.svelte';
  import Field from '../../components/Field.svelte';
  import { Action } from '../../state/action.svelte';
  import { useSession } from '../../state/context';

  const session = useSession();
  const action = new Action();
  const saved = $derived(session.wallets.tokens.handlePolicy ?? '');
  let typed = $derived(saved);
</script>

{#if session.status?.network.name === 'private'}
  <Card title="Handles">
    <form class="stack" onsubmit={action.submit(() => session.wallets.tokens.setHandlePolicy(typed.trim() || null))}>
      <Field
        label="Handle policy"
        hint="On this private network, $name pays whoever holds the token of that name under this policy."
        error={action.problem?.message}
        bind:value={typed}
      />
      <div class="actions">
        <button class="button" aria-disabled={action.busy || typed === saved}>Save the policy</button>
      </div>
    </form>
  </Card>
{/if}
