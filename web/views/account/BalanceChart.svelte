<!-- @component The total over time. It is a slider, so that the keyboard and a screen reader can walk its points. -->
<script lang="ts">
  import { adaParts, tipTime } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Card from '../../components/Card.svelte';
  import Segments from '../../components/Segments.svelte';
  import Time from '../../components/Time.svelte';
  import { descending, share } from '../../lib/amounts';
  import { balanceSeries } from '../../lib/balance-series';
  import { formatTime } from '../../lib/format';
  import { useAccount, useSession } from '../../state/context';

  const RANGES = { day: 'Day', month: 'Month', year: 'Year', all: 'All' };
  const DAYS = { day: 1, month: 30, year: 365, all: Infinity };
  const STEPS: Record<string, number> = {
    ArrowLeft: -1,
    ArrowDown: -1,
    ArrowRight: 1,
    ArrowUp: 1,
    PageDown: -10,
    PageUp: 10,
    Home: -Infinity,
    End: Infinity,
  };

  const account = useAccount();
  const session = useSession();
  let range = $state<keyof typeof RANGES>('all');
  /** A time, which new blocks do not shift as they would an index. The present unless given. */
  let chosen = $state<number>();

  const points = $derived.by(() => {
    const end = tipTime(account.current.parameters);
    return balanceSeries(account.current.history(), end - DAYS[range] * 86_400_000, end);
  });
  const [start, end] = $derived([points[0]?.time ?? 0, points.at(-1)?.time ?? 0]);
  const balances = $derived(points.map(({ balance }) => balance).sort(descending));
  const [high, low] = $derived([BigInt(balances[0] ?? 0), BigInt(balances.at(-1) ?? 0)]);
  const index = $derived(
    Math.max(
      0,
      points.findLastIndex(({ time }) => time <= (chosen ?? Infinity)),
    ),
  );
  const point = $derived(points[index]);

  // Percentages of the plot, from its top left.
  const x = (time: number) => (end > start ? ((time - start) / (end - start)) * 100 : 100);
  const y = (balance: string) => (high > low ? 84 - share(BigInt(balance) - low, high - low) * 68 : 50);
  const line = $derived(
    points.map(({ time, balance }, at) => (at === 0 ? `M0 ${y(balance)}` : `H${x(time)}V${y(balance)}`)).join(''),
  );

  function spoken({ time, balance }: { time: number; balance: string }): string {
    const { whole, fraction } = adaParts(balance);
    return `${whole}${fraction} ${session.ticker} on ${formatTime(time)}`;
  }

  function step(event: KeyboardEvent) {
    const by = STEPS[event.key];
    if (by === undefined) return;
    event.preventDefault();
    const to = Math.max(0, index + by);
    chosen = to < points.length - 1 ? points[to]?.time : undefined;
  }

  function pointAt({ currentTarget, clientX }: PointerEvent & { currentTarget: HTMLElement }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    chosen = start + ((clientX - left) / width) * (end - start);
  }
</script>

{#if point}
  <Card title="Balance">
    {#snippet aside()}<Segments label="Range" options={RANGES} bind:value={range} />{/snippet}
    <p aria-hidden="true"><Ada lovelace={point.balance} /> <span class="note">on <Time time={point.time} /></span></p>
    <div
      class="plot"
      role="slider"
      tabindex="0"
      aria-label="Balance at a time"
      aria-valuemin={0}
      aria-valuemax={points.length - 1}
      aria-valuenow={index}
      aria-valuetext={spoken(point)}
      onkeydown={step}
      onpointerdown={pointAt}
      onpointermove={pointAt}
      onpointerleave={({ pointerType }) => pointerType === 'mouse' && (chosen = undefined)}
    >
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        <path class="area" d="{line}V100H0z" />
        <path class="rule" d="M0 {y(String(high))}H100M0 {y(String(low))}H100" />
        <path class="line" d={line} />
      </svg>
      {#if high > low}
        <span class="note high"><Ada lovelace={high} /></span>
        <span class="note low"><Ada lovelace={low} /></span>
      {/if}
      <span class="dot" style:left="{x(point.time)}%" style:top="{y(point.balance)}%"></span>
    </div>
    <p class="spread note axis"><Time time={start} /><span class="spoken">to</span><Time time={end} /></p>
  </Card>
{/if}

<style>
  .plot {
    position: relative;
    height: 12rem;
    cursor: crosshair;
    touch-action: pan-y;
  }

  svg {
    display: block;
    width: 100%;
    height: 100%;
    overflow: visible;
  }

  path {
    fill: none;
    vector-effect: non-scaling-stroke;
  }

  .area {
    fill: color-mix(in srgb, var(--gauge) 12%, transparent);
  }

  .rule {
    stroke: var(--outline);
    stroke-dasharray: 1 5;
  }

  .line {
    stroke: var(--gauge);
    stroke-width: 2;
    stroke-linejoin: round;
  }

  .plot span {
    position: absolute;
  }

  .high {
    bottom: 85%;
    left: 0.4rem;
  }

  .low {
    top: 87%;
    left: 0.4rem;
  }

  .dot {
    width: 0.8rem;
    height: 0.8rem;
    border: 2px solid var(--surface);
    border-radius: 50%;
    background: var(--accent);
    forced-color-adjust: none;
    translate: -50% -50%;
  }

  .axis {
    margin-top: -0.5rem;
  }
</style>
