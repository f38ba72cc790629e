<script lang="ts">
  import type { AccountInfo, WalletInfo } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Badge from '../../components/Badge.svelte';
  import Icon from '../../components/Icon.svelte';
  import { counted } from '../../lib/format';
  import { links } from '../../lib/route';
  import { walletIcon } from '../../lib/unlock';
  import { useSession } from '../../state/context';
  import { openAccount } from '../../state/open-account';
  import WalletBadge from './WalletBadge.svelte';

  const { wallet, info }: { wallet: WalletInfo; info: AccountInfo } = $props();
  const session = useSession();
  // svelte-ignore state_referenced_locally
  const query = openAccount(wallet.id, info.index);
  const summary = $derived(query.problem ? undefined : query.answer?.current.summary());
  const tokens = $derived(Object.keys(summary?.assets ?? {}).length);
  const title = $derived(wallet.accounts.length > 1 ? `${wallet.name} · ${info.name}` : wallet.name);
</script>

<li aria-label={title}>
  <a href={links.wallet({ wallet, info })}>
    <span class="mark"><Icon name={walletIcon(wallet)} /></span>
    <div class="spread">
      <div>
        <p class="cluster">
          <strong>{title}</strong>
          <WalletBadge {wallet} />
          {#if session.provisional}<Badge tone="warn">
              Provisional
            </Badge>{:else if summary && summary.missingBefore !== null}<Badge tone="warn">History missing</Badge>{/if}
        </p>
        {#if summary}
          <p class="note">
            {counted(summary.transactions, 'transaction')}{tokens > 0 ? ` · ${counted(tokens, 'token')}` : ''}
          </p>
        {:else if query.problem}
          <p class="error">{query.problem.message}</p>
        {:else}
          <p class="note">
            {session.status || session.opening ? 'Finding it in the chain…' : 'No chain to look in yet'}
          </p>
        {/if}
      </div>
      {#if summary}<span class="total"><Ada lovelace={summary.total} /></span>{/if}
    </div>
    <Icon name="right" />
  </a>
</li>

<style>
  li:not(:first-child) {
    border-top: 1px solid var(--line);
  }

  a {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    gap: 0.85rem;
    align-items: center;
    margin-inline: -0.6rem;
    padding: 0.8rem 0.6rem;
    border-radius: 0.5rem;
    color: inherit;
    text-decoration: none;
  }

  a:hover {
    background: var(--paper);
  }

  strong {
    font-size: 1.0625rem;
    overflow-wrap: anywhere;
  }

  .mark {
    display: grid;
    place-items: center;
    width: 2.6rem;
    height: 2.6rem;
    border-radius: 0.6rem;
    background: var(--slate);
    color: var(--on-slate);
    font-size: 1.1rem;
  }

  .total {
    font-size: 1.25rem;
  }
</style>
