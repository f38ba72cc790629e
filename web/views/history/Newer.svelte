<!-- @component Offers what has come while a history held still. -->
<script lang="ts">
  const { onclick }: { onclick: () => void } = $props();
</script>

<button type="button" {onclick}>Show newer transactions</button>

<style>
  button {
    padding: 0.1rem 0.7rem;
    border: 0;
    border-radius: 1rem;
    background: var(--accent);
    color: var(--on-accent);
    font-size: 0.8125rem;
    font-weight: 600;
  }
</style>
