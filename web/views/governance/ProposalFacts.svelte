<!-- @component What a transaction's proposal says, inside a `<dl>`. -->
<script lang="ts">
  import type { ProposalView } from '../../../workers/protocol';
  import Fact from '../../components/Fact.svelte';
  import { useWallets } from '../../state/context';
  import AnchorFacts from './AnchorFacts.svelte';
  import Content from './Content.svelte';
  import { summaryOf } from './wording';

  const { proposal }: { proposal: ProposalView } = $props();
  const wallets = useWallets();
  const title = $derived(wallets.names.anchor(proposal.anchor.hash)?.title);
</script>

{#if title}<Fact name="Title"><bdi>{title}</bdi></Fact>{/if}
<Fact name="Effect">{summaryOf(proposal.content)}</Fact>
<Content content={proposal.content} />
<AnchorFacts name="Document" anchor={proposal.anchor} />
