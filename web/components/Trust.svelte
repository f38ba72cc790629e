<!-- @component All that the user has to take on trust. -->
<script lang="ts">
  const { privateNetwork }: { privateNetwork: boolean } = $props();
</script>

<ul>
  <li>
    <strong>This app, and whoever hosts it.</strong>
    It came from {location.host}, which could change its code. Serve it yourself to be sure.
  </li>
  <li>
    <strong>The network’s genesis.</strong>
    {privateNetwork ? 'It comes from the files that you chose.' : 'Its hashes are built into the app.'}
  </li>
  <li><strong>This device’s clock,</strong> and that most of the stake is honest, as Cardano itself assumes.</li>
  <li>
    <strong>Not the sources.</strong>
    They can hold blocks back, so the age of the newest one is always shown, and one honest source among several is enough.
    They never learn what you look up.
  </li>
</ul>

<style>
  ul {
    display: grid;
    gap: 0.6rem;
    color: var(--muted);
  }

  strong {
    color: var(--ink);
  }
</style>
