<!-- @component The votes of one body, against the share that it must reach. The committee's are counted in members. -->
<script lang="ts">
  import type { Tally } from '../../../workers/protocol';
  import { formatInteger, LOVELACE_PER_ADA } from '../../../workers/wallet';
  import Badge from '../../components/Badge.svelte';
  import { sum } from '../../lib/amounts';
  import { formatPercent } from '../../lib/format';

  const { name, tally, inMembers = false }: { name: string; tally: Tally; inMembers?: boolean } = $props();
  const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

  /** Rounded down to four places, so that a share just short of its threshold does not seem to reach it. */
  const fraction = (part: string, whole: bigint) =>
    whole === 0n ? 0 : Number((BigInt(part) * 10_000n) / whole) / 10_000;
  const counted = $derived(sum([tally.yes, tally.no, tally.silent]));
  const [yes, no] = $derived([fraction(tally.yes, counted), fraction(tally.no, counted)]);
  const needed = $derived(tally.threshold && fraction(tally.threshold.numerator, BigInt(tally.threshold.denominator)));
  const parts = $derived([
    ['Yes', tally.yes],
    ['No', tally.no],
    ['Not voted', tally.silent],
    ['Abstain', tally.abstain],
  ] as const);
  const weight = (amount: string) =>
    inMembers ? formatInteger(amount) : compact.format(BigInt(amount) / LOVELACE_PER_ADA);
</script>

<div class="tally" role="group" aria-label={name}>
  <div class="spread">
    <strong>{name}</strong>
    {#if tally.reached}
      <Badge tone="good">Reached</Badge>
    {:else if needed !== null}
      <span class="note">
        needs {formatPercent(needed, Number.isInteger(Math.round(needed * 10_000) / 100) ? 0 : 2)}
      </span>
    {/if}
  </div>
  <p><span class="share">{formatPercent(yes, 2)}</span> <span class="muted">in favour</span></p>
  <div class="bar" aria-hidden="true">
    <span class="yes" style:width="{yes * 100}%"></span>
    <span class="no" style:width="{no * 100}%"></span>
    {#if needed !== null}<span class="needed" style:left="{needed * 100}%"></span>{/if}
  </div>
  <dl class="note">
    {#each parts as [title, amount] (title)}
      <div>
        <dt>{title}</dt>
        <dd>{weight(amount)}{inMembers ? '' : ' ada'}</dd>
      </div>
    {/each}
  </dl>
</div>

<style>
  .tally {
    display: grid;
    gap: 0.3rem;
    align-content: start;
    padding: 0.75rem 0.9rem;
    border-radius: 0.5rem;
    background: var(--paper);
  }

  .share {
    font-size: 1.25rem;
    font-weight: 600;
  }

  .bar {
    position: relative;
    display: flex;
    justify-content: space-between;
    height: 0.6rem;
    margin-block: 0.2rem 0.35rem;
    border-radius: 0.2rem;
    background: var(--line);
  }

  .yes {
    border-radius: 0.2rem 0 0 0.2rem;
    background: var(--good);
  }

  .no {
    border-radius: 0 0.2rem 0.2rem 0;
    background: var(--bad);
  }

  .needed {
    position: absolute;
    inset-block: -0.25rem;
    width: 2px;
    margin-left: -1px;
    background: var(--ink);
  }

  dl {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 0 clamp(1rem, 3vw, 2.25rem);
  }

  dl > div {
    display: flex;
    gap: 0.4rem;
    justify-content: space-between;
    white-space: nowrap;
  }

  dd {
    color: var(--ink);
  }
</style>
