<!-- @component Finds the funds of a Daedalus wallet of the Byron era, or of a paper wallet, by its phrase. -->
<script lang="ts">
  import { readDaedalusPhrase } from '../../../../workers/vault';
  import type { DaedalusFunds } from '../../../../workers/wallet';
  import Heading from '../../../components/Heading.svelte';
  import Notice from '../../../components/Notice.svelte';
  import { links } from '../../../lib/route';
  import { Action } from '../../../state/action.svelte';
  import { useSession } from '../../../state/context';
  import PhraseField from '../add/PhraseField.svelte';
  import Step from '../add/Step.svelte';
  import MoveFunds from './MoveFunds.svelte';
  import { FundsSearch, hasFunds } from './search.svelte';
  import SearchProgress from './SearchProgress.svelte';

  const session = useSession();
  const [action, search] = [new Action(), new FundsSearch()];
  let typed = $state('');
  let found = $state.raw<{ phrase: string; funds: DaedalusFunds }>();
  const complete = $derived(session.phase === 'done' && !session.warning('staleTip'));

  async function find() {
    found = undefined;
    const phrase = readDaedalusPhrase(typed).join(' ');
    found = { phrase, funds: await search.find(phrase) };
  }
</script>

{#if found && hasFunds(found.funds)}
  <MoveFunds {...found} onback={() => (found = undefined)} />
{:else}
  <div class="narrow stack">
    <Heading title="Move old Daedalus funds" />
    <Step
      title="Enter the old phrase"
      step={[1, 3]}
      {action}
      error={action.errorBut('badPhrase')}
      next="Find its funds"
      doing="Searching…"
      onnext={find}
    >
      <p>
        This is for a Daedalus wallet from before August 2020, whose addresses start with <code>DdzFF</code>, and for a
        paper wallet. Such a wallet cannot stake, so Perdix moves its funds into a modern one.
      </p>
      {#if session.provisional}
        <Notice tone="warn" title="The ledger is still provisional">
          <p>A false snapshot could hide funds from the search. If some are missing, search again once it is proven.</p>
        </Notice>
      {:else if !complete}
        <Notice tone="warn" title="The chain is not checked up to today">
          <p>
            The search may miss funds, or find some that are gone. It is best to wait for <a href={links.chain}>
              the sync
            </a>.
          </p>
        </Notice>
      {/if}
      <PhraseField
        hint="12 words, or the 27 of a paper wallet. The phrase stays on this device, and is not saved."
        error={action.errorOf('badPhrase')}
        bind:value={typed}
      />
      <SearchProgress {search} />
      {#if found}
        <div role="status">
          <Notice tone="calm" title="No funds were found on {session.profile.title}">
            <p>
              They may have been moved already. A phrase from another wallet, such as Yoroi, must be
              <a href={links.restore}>restored</a> instead.
            </p>
          </Notice>
        </div>
      {/if}
    </Step>
  </div>
{/if}
