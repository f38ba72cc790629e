<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Problem } from '../lib/problem';
  import Notice from './Notice.svelte';

  const { problem, actions }: { problem: Problem; actions?: Snippet } = $props();
</script>

<Notice tone="bad" title={problem.title} {actions}><p>{problem.message}</p></Notice>
