<!-- @component What the chain so far shows under each derivation of a phrase, and the choice among them. -->
<script lang="ts">
  import type { Derivation } from '../../../../workers/vault';
  import type { Finding } from '../../../../workers/wallet';
  import Ada from '../../../components/Ada.svelte';
  import Choice from '../../../components/Choice.svelte';
  import Fact from '../../../components/Fact.svelte';
  import Notice from '../../../components/Notice.svelte';
  import { counted } from '../../../lib/format';
  import { DERIVATIONS } from '../../../lib/wording';
  import { useSession } from '../../../state/context';

  const MOST_BY_HAND = 10;

  interface Props {
    findings: Finding[];
    /** The used accounts of the chosen derivation. */
    found: Finding['accounts'];
    derivation: Derivation;
    count: number;
  }

  let { findings, found, derivation = $bindable(), count = $bindable() }: Props = $props();
  const session = useSession();
  /** As of the search, which a sync that ends meanwhile does not repeat. */
  const complete = session.phase === 'done' && !session.warning('staleTip');
  const nothing = $derived(findings.every(({ accounts }) => accounts.length === 0));

  function describe({ derivation, accounts }: Finding) {
    const { title, summary } = DERIVATIONS[derivation];
    const used = accounts.length > 0 ? counted(accounts.length, 'used account') : 'nothing found';
    const also = derivation === 'icarus' && findings.length < 3 ? ' Also a Trezor, at this length.' : '';
    return [derivation, { title: `${title}: ${used}`, summary: summary + also }];
  }
</script>

{#if !complete}
  <Notice tone="calm" title="The chain is not checked up to today">
    <p>
      So funds may not have been found yet. Choose where the phrase came from. The wallet fills in as the sync goes on,
      and its other used accounts are added when the sync ends.
    </p>
  </Notice>
{:else if nothing}
  <Notice tone="calm" title="No funds were found on {session.profile.title}">
    <p>If you expected some, check the network and any passphrase. You can restore it all the same.</p>
    {#if session.provisional}
      <p>The snapshot shows only what is held now. Accounts that were emptied are found when the proof ends.</p>
    {:else if session.profile.keeping === 'wallet'}
      <p>This store has not kept the wallet’s past, so a rescan after restoring may find more.</p>
    {/if}
  </Notice>
{/if}

<fieldset>
  <legend>Where the phrase came from</legend>
  <Choice options={Object.fromEntries(findings.map(describe))} bind:value={derivation} />
</fieldset>

{#if found.length > 0}
  <dl>
    {#each found as { index, total } (index)}
      <Fact name="Account {index + 1}"><Ada lovelace={total} /></Fact>
    {/each}
  </dl>
{/if}

<label>
  <strong>Accounts to restore</strong>
  <select bind:value={count}>
    {#each { length: MOST_BY_HAND }, index (index)}
      <option value={index + 1}>
        The first{index > 0 ? ` ${index + 1}` : ''}{found.length > 0 ? ', and all that were found' : ''}
      </option>
    {/each}
  </select>
</label>

<style>
  legend {
    margin-bottom: 0.4rem;
    padding: 0;
    font-weight: 600;
  }

  label {
    display: grid;
    gap: 0.3rem;
  }
</style>
