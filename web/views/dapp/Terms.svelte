<!-- @component Which keys sign a transaction, for how long it holds, and what was checked. -->
<script lang="ts">
  import type { TransactionReview } from '../../../workers/dapp';
  import Card from '../../components/Card.svelte';
  import Fact from '../../components/Fact.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Time from '../../components/Time.svelte';
  import { useSession } from '../../state/context';
  import Message from '../history/Message.svelte';
  import CborData from '../transaction/CborData.svelte';
  import { keyName } from './wording';

  const { review }: { review: TransactionReview } = $props();
  const session = useSession();
  const { check, signers, otherSigners } = $derived(review);
</script>

<Card title="Signing">
  <dl>
    <Fact name="Your keys">{signers.map(({ path }) => keyName(path)).join(', ') || 'None is needed'}</Fact>
    {#if otherSigners > 0}<Fact name="Other keys that must sign">{otherSigners}</Fact>{/if}
    {#if check.validFrom !== null}<Fact name="Valid from"><Time time={check.validFrom} /></Fact>{/if}
    <Fact name="Expires">
      {#if check.expiresAt === null}Never{:else}<Time time={check.expiresAt} />{/if}
    </Fact>
    {#if check.message}<Fact name="Its author’s message"><Message lines={check.message} /></Fact>{/if}
    <Fact name="Transaction"><Identifier text={check.id} what="transaction’s id" /></Fact>
  </dl>
  {#if check.metadata}<CborData name="Metadata" cbor={check.metadata} />{/if}
  <p class="note">
    {#if check.violation}
      Checking stopped at the rule {check.violation.rule}{check.scripts.length === 0 ? ', before any script ran' : ''}.
    {:else}
      Checked on this device{session.provisional ? ', against provisional figures' : ''}: apart from missing signatures,
      it breaks none of the ledger’s rules.
    {/if}
  </p>
</Card>
