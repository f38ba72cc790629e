<script lang="ts">
  import { formatTime } from '../lib/format';

  const { time }: { time: number } = $props();
  const exact = $derived(new Date(time).toISOString());
</script>

<time datetime={exact} title={exact}>{formatTime(time)}</time>
