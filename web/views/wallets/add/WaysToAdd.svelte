<script lang="ts">
  import IconDisc from '../../../components/IconDisc.svelte';
  import { links } from '../../../lib/route';

  const WAYS = [
    { view: 'create', icon: 'plus', title: 'Create a wallet', text: 'Start afresh, with a new recovery phrase.' },
    {
      view: 'restore',
      icon: 'key',
      title: 'Restore a wallet',
      text: 'From the 12 to 24 words of Lace, Eternl, Yoroi, Daedalus or another wallet.',
    },
    {
      view: 'ledger',
      icon: 'device',
      title: 'Connect a Ledger',
      text: 'Keep the keys on the device, and confirm each payment there.',
    },
    {
      view: 'watch',
      icon: 'eye',
      title: 'Watch a wallet',
      text: 'Follow an account key or an address, with no secret on this device.',
    },
    {
      view: 'backup',
      icon: 'lock',
      title: 'Open a backup',
      text: 'Bring wallets, labels and settings from a file that Perdix saved.',
    },
    {
      view: 'sweep',
      icon: 'clock',
      title: 'Move old Daedalus funds',
      text: 'From 12 words of the Byron era, or the 27 of a paper wallet.',
    },
  ] as const;
</script>

<ul>
  {#each WAYS as { view, icon, title, text } (view)}
    <li>
      <IconDisc name={icon} />
      <a href={links[view]}>{title}</a>
      <p class="muted">{text}</p>
    </li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr));
    gap: var(--gap);
  }

  li {
    position: relative;
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.2rem 0.9rem;
    align-content: start;
    padding: var(--inset);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  li:hover {
    border-color: var(--accent);
  }

  a {
    color: inherit;
    font: 600 1.2rem/1.3 var(--serif);
    text-decoration: none;
  }

  /* The whole card is the link. */
  a::after {
    position: absolute;
    inset: 0;
    content: '';
  }
</style>
