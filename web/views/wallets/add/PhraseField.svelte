<!-- @component A recovery phrase, typed or pasted in any layout. It offers the words that the last one may become. -->
<script lang="ts">
  import { wordlist } from '@scure/bip39/wordlists/english.js';
  import Field from '../../../components/Field.svelte';
  import { counted } from '../../../lib/format';

  const MOST_OFFERED = 6;

  let { value = $bindable(), error, hint }: { value: string; error?: string; hint: string } = $props();
  let field: Field;
  const count = $derived(value.match(/\p{Script=Han}|[\p{L}\p{M}]+/gu)?.length ?? 0);
  const begun = $derived(/\p{L}{2,}$/u.exec(value.slice(-20))?.[0].toLowerCase());
  const matches = $derived(begun ? wordlist.filter((word) => word.startsWith(begun)) : []);
  const offered = $derived(begun && wordlist.includes(begun) ? [] : matches.slice(0, MOST_OFFERED));

  function complete(word: string) {
    value = value.replace(/\p{L}+$/u, `${word} `);
    field.focus();
  }
</script>

<div translate="no">
  <!-- Grammarly ignores `spellcheck`, and sends what it reads to its servers. -->
  <Field label="Recovery phrase" rows={5} data-gramm="false" {error} {hint} bind:this={field} bind:value />
  <div class="spread">
    <div class="cluster" role="group" aria-label="Words that start so">
      {#each offered as word (word)}
        <button type="button" class="button small" onclick={() => complete(word)}>{word}</button>
      {/each}
    </div>
    <span class="note">{counted(count, 'word')}</span>
  </div>
</div>

<style>
  .spread {
    min-height: 2rem;
    margin-top: 0.4rem;
  }
</style>
