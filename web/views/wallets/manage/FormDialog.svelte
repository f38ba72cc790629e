<!-- @component A dialog that is one form. A wrong password is left to its field to show. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Dialog from '../../../components/Dialog.svelte';
  import FormError from '../../../components/FormError.svelte';
  import type { Action } from '../../../state/action.svelte';

  interface Props {
    title: string;
    action: Action;
    confirm: string;
    danger?: boolean;
    onconfirm: () => unknown;
    onclose: () => void;
    children: Snippet;
  }

  const { title, action, confirm, danger = false, onconfirm, onclose, children }: Props = $props();
</script>

<Dialog {title} busy={action.busy} {onclose}>
  <form class="stack" onsubmit={action.submit(onconfirm)} novalidate>
    {@render children()}
    <FormError message={action.errorBut('wrongPassword')} />
    <div class="actions">
      <button type="button" class="button" disabled={action.busy} onclick={onclose}>Cancel</button>
      <button class={['button', danger ? 'danger' : 'primary']} aria-disabled={action.busy}>{confirm}</button>
    </div>
  </form>
</Dialog>
