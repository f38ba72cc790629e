<!-- @component Says who gives a token its name and decimals, and lets the user overrule them. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { PerdixError } from '../../../workers/base';
  import { formatTokens, type TokenSource } from '../../../workers/wallet';
  import Dialog from '../../components/Dialog.svelte';
  import Fact from '../../components/Fact.svelte';
  import Field from '../../components/Field.svelte';
  import FormError from '../../components/FormError.svelte';
  import Notice from '../../components/Notice.svelte';
  import TokenRow from '../../components/TokenRow.svelte';
  import type { Token } from '../../lib/tokens';
  import { Action } from '../../state/action.svelte';
  import { useWallets } from '../../state/context';
  import SendToken from './SendToken.svelte';

  const SOURCES: Record<TokenSource, string> = {
    user: 'set by you',
    chain: 'from the chain',
    signed: 'from the registry, signed by its policy',
    unverified: 'from the registry, unverified',
  };
  const TITLES = { name: 'Name', ticker: 'Ticker', decimals: 'Decimals' } as const;

  const { token, onclose }: { token: Token; onclose: () => void } = $props();
  const wallets = useWallets();
  const action = new Action();
  const info = $derived(wallets.tokens.info(token.asset));
  const saved = untrack(() => wallets.tokens.setting(token.asset));
  const typed = $state({ name: saved.name ?? '', ticker: saved.ticker ?? '', decimals: `${saved.decimals ?? ''}` });
  let editing = $state(false);

  const digits = $derived(typed.decimals.normalize('NFKC').trim());
  const decimals = $derived(/^1?\d$/.test(digits) ? Number(digits) : undefined);

  async function save() {
    if (digits !== '' && decimals === undefined) {
      throw new PerdixError('input', 'Decimals are a whole number from 0 to 19.');
    }
    await wallets.tokens.set(token.asset, { name: typed.name, ticker: typed.ticker, decimals });
    onclose();
  }
</script>

<Dialog title="Token" busy={action.busy} {onclose}>
  <TokenRow {token} whole exact />
  {#if info.resembles === 'ada'}
    <Notice tone="warn" title="This is not ada"><p>It is a token that somebody has named like ada.</p></Notice>
  {:else if info.resembles === 'token'}
    <Notice tone="warn" title="Another token has a name like this">
      <p>Compare the fingerprint with the issuer’s. If it is the one that you mean, give it a name of your own.</p>
    </Notice>
  {/if}
  {#if info.forgedEntry}
    <Notice tone="warn" title="Its registry entry is not used">
      <p>The entry that a source gave does not have the signatures of this token’s policy.</p>
    </Notice>
  {/if}
  {#if editing}
    <form class="stack" onsubmit={action.submit(save)} novalidate>
      <Field
        label="Decimals"
        inputmode="numeric"
        placeholder={`${info.decimals ?? ''}`}
        hint={decimals === undefined
          ? 'The issuer states them. They change how amounts are shown and typed, and not what you hold.'
          : `You then have ${formatTokens(token.quantity, { decimals })}.`}
        bind:value={typed.decimals}
        {@attach (field: HTMLElement) => field.focus()}
      />
      <Field label="Ticker" placeholder={info.ticker ?? ''} bind:value={typed.ticker} />
      <Field label="Name" placeholder={info.name ?? ''} bind:value={typed.name} />
      <p class="note">A field that you leave empty is taken from the chain or the registry.</p>
      <FormError message={action.problem?.message} />
      <div class="actions">
        <button type="button" class="button" disabled={action.busy} onclick={onclose}>Cancel</button>
        <button class="button primary" aria-disabled={action.busy}>Save</button>
      </div>
    </form>
  {:else}
    <dl>
      {#each ['name', 'ticker', 'decimals'] as const as key (key)}
        {const source = $derived(info.sources[key])}
        <Fact name={TITLES[key]}>
          {#if source}<bdi>{info[key]}</bdi> <span class="note">{SOURCES[source]}</span>{:else}Unknown{/if}
        </Fact>
      {/each}
    </dl>
    <div class="actions">
      <button type="button" class="button" onclick={() => (editing = true)}>Set decimals or name</button>
      <SendToken asset={token.asset} />
    </div>
  {/if}
</Dialog>
