<!-- @component Gives its children `useSession()`. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { provideSession } from '../../state/context';
  import type { Session } from '../../state/session.svelte';

  const { session, children }: { session: Session; children: Snippet } = $props();
  // svelte-ignore state_referenced_locally
  provideSession(session);
</script>

{@render children()}
