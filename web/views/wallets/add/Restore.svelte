<script lang="ts">
  import { WalletError } from '../../../../workers/base';
  import {
    ENGLISH,
    mayBeDaedalus,
    PAPER_WALLET,
    readDaedalusPhrase,
    readPhraseInAnyLanguage,
    typedWords,
    type Derivation,
  } from '../../../../workers/vault';
  import type { DaedalusFunds, Finding } from '../../../../workers/wallet';
  import Heading from '../../../components/Heading.svelte';
  import Notice from '../../../components/Notice.svelte';
  import PasswordField from '../../../components/PasswordField.svelte';
  import { confinement } from '../../../lib/demo';
  import { Action } from '../../../state/action.svelte';
  import { useSession, useWallets } from '../../../state/context';
  import MoveFunds from '../sweep/MoveFunds.svelte';
  import { FundsSearch, hasFunds } from '../sweep/search.svelte';
  import SearchProgress from '../sweep/SearchProgress.svelte';
  import { useSetup } from './adding';
  import Findings from './Findings.svelte';
  import PhraseField from './PhraseField.svelte';
  import Protect from './Protect.svelte';
  import Step from './Step.svelte';

  const wallets = useWallets();
  const session = useSession();
  const setup = useSetup();
  const [action, search] = [new Action(), new FundsSearch()];
  let step = $state<'phrase' | 'findings' | 'protect' | 'sweep'>('phrase');
  let typed = $state('');
  let passphrase = $state('');
  let hasPassphrase = $state(false);
  let isFromDevice = $state(false);
  let words = $state.raw<string[]>([]);
  let findings = $state.raw<Finding[]>([]);
  /** What the same words hold as a Daedalus wallet of the Byron era. */
  let daedalus = $state.raw<DaedalusFunds>();
  let onlyOn = $state<string>();
  let derivation = $state<Derivation>('icarus');
  /** How many accounts the user asks for, besides those that were found. */
  let count = $state(1);

  /** In the set-up there is no chain to find anything in, so only a device's phrase leaves a choice to make. */
  const steps = $derived(setup && !isFromDevice ? 2 : 3);
  const secret = $derived({ phrase: words.join(' '), passphrase: hasPassphrase ? passphrase : undefined });
  const chosen = $derived(findings.find((finding) => finding.derivation === derivation));
  const found = $derived(chosen?.accounts ?? []);
  const accounts = $derived([...new Set([...Array(count).keys(), ...found.map(({ index }) => index)])]);

  const hasChain = $derived(!setup && session.status !== null);

  async function findDaedalus() {
    const funds = await search.find(words.join(' '));
    daedalus = hasFunds(funds) ? funds : undefined;
  }

  async function findPaperWallet() {
    words = readDaedalusPhrase(typed);
    if (hasChain) await findDaedalus();
    if (daedalus) return void (step = 'sweep');
    const advice = hasChain
      ? `No funds of it were found in the chain of ${session.profile.title} so far.`
      : 'Create a wallet now. Once the chain is checked, choose “Move old Daedalus funds” under Wallets.';
    throw new WalletError('legacyPhrase', `These 27 words are from a Daedalus paper wallet. ${advice}`);
  }

  async function find() {
    daedalus = undefined;
    if (typedWords(typed, ENGLISH).length === PAPER_WALLET.length) return findPaperWallet();
    const phrase = await readPhraseInAnyLanguage(typed);
    words = phrase.words;
    onlyOn = confinement(secret, session.profile);
    findings = await wallets.api.find(secret);
    derivation = findings.find((finding) => finding.accounts.length > 0)?.derivation ?? 'icarus';
    if (isFromDevice) derivation = 'ledger';
    const isUnused = findings.every((finding) => finding.accounts.length === 0);
    if (hasChain && isUnused && mayBeDaedalus(phrase, secret.passphrase)) await findDaedalus();
    step = daedalus ? 'sweep' : steps === 3 ? 'findings' : 'protect';
  }
</script>

{#snippet deviceWarning()}
  <Notice tone="warn">
    <p>
      If you have a Ledger, go back and connect it instead. Type a hardware wallet’s phrase only if the device is lost,
      and then move the funds: a computer cannot protect it as the device did.
    </p>
  </Notice>
{/snippet}

{#if step === 'sweep' && daedalus}
  <MoveFunds phrase={secret.phrase} funds={daedalus} onback={() => (step = 'phrase')} />
{:else}
  <div class="narrow stack">
    <Heading title="Restore a wallet" />
    {#if step === 'phrase'}
      <Step
        title="Enter the recovery phrase"
        step={[1, steps]}
        {action}
        error={action.errorBut('badPhrase', 'legacyPhrase')}
        next="Continue"
        doing={setup ? 'Reading it…' : 'Looking for its accounts…'}
        onnext={find}
      >
        {#if !setup}{@render deviceWarning()}{/if}
        <PhraseField
          hint="12 to 24 words, in any of the ten languages. The first four letters of each are enough, and numbering does no harm. It stays on this device."
          error={action.errorOf('badPhrase', 'legacyPhrase')}
          bind:value={typed}
        />
        <label class="check"><input type="checkbox" bind:checked={hasPassphrase} />It also has a passphrase</label>
        {#if hasPassphrase}
          <PasswordField
            label="Passphrase"
            autocomplete="off"
            hint="The “25th word”, if you chose one. It is not a spending password, and a wrong one opens another, empty wallet."
            bind:value={passphrase}
          />
        {/if}
        <SearchProgress {search} />
        {#if setup}
          <label class="check">
            <input type="checkbox" bind:checked={isFromDevice} />It is from a Ledger or a Trezor
          </label>
          {#if isFromDevice}{@render deviceWarning()}{/if}
        {/if}
      </Step>
    {:else if step === 'findings'}
      <Step
        title="Choose what to restore"
        step={[2, 3]}
        {action}
        next="Continue"
        onnext={() => (step = 'protect')}
        onback={() => (step = 'phrase')}
      >
        <Findings {findings} {found} bind:derivation bind:count />
      </Step>
    {:else}
      <Protect
        wallet={{ ...secret, derivation, accounts, onlyOn, findAccounts: true }}
        presentName={wallets.list.find(({ id }) => id === chosen?.id)?.name}
        next="Restore the wallet"
        {steps}
        onback={() => (step = steps === 3 ? 'findings' : 'phrase')}
      />
    {/if}
  </div>
{/if}
