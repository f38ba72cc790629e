<!-- @component A new wallet. Nothing is saved until the whole phrase has been typed back. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import Heading from '../../../components/Heading.svelte';
  import Notice from '../../../components/Notice.svelte';
  import { backupFault } from '../../../lib/backup';
  import { Action } from '../../../state/action.svelte';
  import { useWallets } from '../../../state/context';
  import { forgetPhrase, phraseInProgress } from './new-phrase';
  import PhraseField from './PhraseField.svelte';
  import Protect from './Protect.svelte';
  import Step from './Step.svelte';

  const { vault } = useWallets().api;
  const action = new Action();
  let step = $state<'show' | 'check' | 'protect'>('show');
  let words = $state.raw<string[]>([]);
  let replacesAnother = $state(false);
  let typed = $state('');
  let fault = $state<string>();

  const makePhrase = async () => ({ words, replacesAnother } = await phraseInProgress(vault));
  onMount(() => void action.run(makePhrase));

  function check() {
    fault = backupFault(words, typed);
    if (!fault) step = 'protect';
  }
</script>

<div class="narrow stack">
  <Heading title="Create a wallet" />
  {#if step === 'show'}
    <Step
      title="Write down the recovery phrase"
      step={[1, 3]}
      {action}
      error={action.problem?.message}
      next={words.length > 0 ? 'I have written it down' : 'Try again'}
      doing="Making a phrase…"
      onnext={() => (words.length > 0 ? (step = 'check') : makePhrase())}
    >
      <p>
        These words are the wallet. Write them on paper, in order, and keep it safe: if this device or its browser data
        is lost, they bring the funds back. Once the wallet is made, they are never shown again.
      </p>
      {#if replacesAnother}
        <Notice tone="warn" title="These are new words">
          <p>This tab showed other words before it was reloaded. Write these down from the start, on a new sheet.</p>
        </Notice>
      {/if}
      <ol aria-label="Your recovery phrase" translate="no">
        {#each words as word, index (index)}<li>{word}</li>{/each}
      </ol>
      <Notice tone="warn">
        <p>Whoever sees them can take everything. Take no photo, and give them to no site, app or support desk.</p>
      </Notice>
    </Step>
  {:else if step === 'check'}
    <Step title="Check your copy" step={[2, 3]} {action} next="Continue" onnext={check} onback={() => (step = 'show')}>
      <p>Type the phrase from your paper. A slip is easy to put right now, and impossible later.</p>
      <PhraseField hint="All {words.length} words, in order." error={fault} bind:value={typed} />
    </Step>
  {:else}
    <Protect
      wallet={{ phrase: words.join(' '), fresh: true, findAccounts: true }}
      next="Create the wallet"
      onsaved={forgetPhrase}
      onback={() => (step = 'check')}
    />
  {/if}
</div>

<style>
  ol {
    min-height: 12rem;
    padding: 0.9rem;
    border-radius: var(--radius);
    background: var(--paper);
    columns: 7.5rem 3;
    column-gap: 0.5rem;
    font: 1rem var(--mono);
    list-style: decimal;
  }

  li {
    margin-left: 2.4rem;
    padding-block: 0.35rem;
    break-inside: avoid;
  }

  li::marker {
    color: var(--muted);
    font-size: 0.8125rem;
  }
</style>
