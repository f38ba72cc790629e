<!--
@component A modal dialog, open for as long as it is mounted. `onclose` is the user's wish to leave, which is ignored
while it is `busy`. The focus starts in its first field, and returns to where it was.
-->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Icon from './Icon.svelte';
  import ProvisionalNote from './ProvisionalNote.svelte';

  interface Props {
    title: string;
    onclose: () => void;
    busy?: boolean;
    children: Snippet;
  }

  const { title, onclose, busy = false, children }: Props = $props();
  const id = $props.id();

  function open(dialog: HTMLDialogElement) {
    const opener = document.activeElement;
    dialog.showModal();
    // A long review is read from its top, and not from the password at its foot.
    // A tick box is passed over, since a space in a password that is typed at once would tick it.
    dialog.querySelector<HTMLElement>('input:not([type=checkbox]), textarea, select')?.focus({ preventScroll: true });
    return () => {
      if (opener instanceof HTMLElement) queueMicrotask(() => opener.focus());
    };
  }

  /** A browser closes a dialog at the second Escape, whatever the page says. */
  function closed({ currentTarget }: { currentTarget: HTMLDialogElement }) {
    if (busy) currentTarget.showModal();
    else onclose();
  }
</script>

<dialog aria-labelledby={id} oncancel={(event) => busy && event.preventDefault()} onclose={closed} {@attach open}>
  <div class="stack">
    <div class="title">
      <h2 {id}>{title}</h2>
      <button type="button" class="button quiet" aria-label="Close" disabled={busy} onclick={onclose}>
        <Icon name="cross" />
      </button>
    </div>
    <ProvisionalNote />
    {@render children()}
  </div>
</dialog>

<style>
  dialog {
    width: min(34rem, 100% - 1.5rem);
    max-width: none;
    margin: auto;
    padding: var(--inset);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
    box-shadow: 0 1.5rem 4rem #0005;
    color: inherit;
    overscroll-behavior: contain;
  }

  dialog::backdrop {
    background: light-dark(#10161999, #000b);
  }

  .title {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
  }

  .button {
    margin: -0.5rem -0.6rem -0.5rem 0.5rem;
    padding-inline: 0.65rem;
  }
</style>
