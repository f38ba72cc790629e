<!-- @component The amount of one token in the send form, with its unit, and what it comes to in the chain's count. -->
<script lang="ts">
  import type { Amount } from '../../../workers/protocol';
  import { fingerprint, formatTokens, smallestUnits, tokensText, withCautions } from '../../../workers/wallet';
  import Field from '../../components/Field.svelte';
  import Icon from '../../components/Icon.svelte';
  import { abbreviate, counted } from '../../lib/format';
  import { calledOf } from '../../lib/tokens';
  import { useAccount } from '../../state/context';
  import type { TypedToken } from './typed-token.svelte';

  interface Props {
    token: TypedToken;
    held: Amount | undefined;
    error: string | undefined;
    onblur: () => void;
    onremove: () => void;
  }

  const { token, held = '0', error, onblur, onremove }: Props = $props();
  const account = useAccount();
  const info = $derived(account.current.tokens.info(token.asset));
  const called = $derived(calledOf(info));
  const outdated = $derived(token.isOutdated(info));
  const unit = $derived.by(() => {
    if (info.decimals === null) return 'Its decimals are unknown, so type its smallest units.';
    const decimals = `${counted(info.decimals, 'decimal')}${info.sources.decimals === 'user' ? ', as you have set' : ''}`;
    const count = info.decimals > 0 && token.quantity ? ` This sends ${smallestUnits(token.quantity)}.` : '';
    return `It has ${decimals}.${count}`;
  });
  const hint = $derived.by(() => {
    const holding = `You have ${formatTokens(held, info)} of ${withCautions(abbreviate(fingerprint(info.asset)), info)}.`;
    return outdated ? holding : `${holding} ${unit}`;
  });
</script>

<div class="token">
  <Field
    label="Quantity of {called}"
    inputmode={info.decimals ? 'decimal' : 'numeric'}
    {hint}
    error={outdated ? token.changeOfUnit(info) : error}
    readonly={outdated}
    {onblur}
    bind:value={() => token.text, (text) => token.type(text, info)}
  >
    {#snippet end()}
      {#if info.decimals === null}<span class="muted">units</span>{/if}
      {#if !outdated}
        <button type="button" class="link" onclick={() => token.type(tokensText(held, info), info)}>All</button>
      {/if}
    {/snippet}
  </Field>
  <button type="button" class="button quiet" aria-label="Remove {called}" onclick={onremove}>
    <Icon name="cross" />
  </button>
  {#if outdated}
    <div class="cluster">
      {#if token.quantity}
        <button type="button" class="button small" onclick={() => token.convert(info)}>
          Send the same: {formatTokens(token.quantity, info)}
        </button>
      {/if}
      <button type="button" class="button small" onclick={() => token.type('', info)}>Type it again</button>
    </div>
  {/if}
</div>

<style>
  .token {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 0.3rem;
    align-items: start;
    overflow-wrap: anywhere;
  }

  /* Level with the box, below its label. */
  .token > button {
    margin-top: 1.85rem;
    padding-inline: 0.7rem;
  }

  .cluster {
    grid-column: 1 / -1;
  }

  .muted {
    margin-inline-end: 0.5rem;
  }
</style>
