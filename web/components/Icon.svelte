<!-- @component A line drawing as tall as the text beside it. It is decoration: the text carries the meaning. -->
<script lang="ts" module>
  const PATHS = {
    search: 'M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20',
    copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
    check: 'm5 12.5 4.5 4.5L19 7.5',
    cross: 'M6 6l12 12M18 6 6 18',
    warning: 'M12 4 2.5 20h19zM12 10v4.5M12 17.2v.1',
    info: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 11v5.5M12 7.7v.1',
    clock: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3 2',
    pause: 'M8.5 5.5v13M15.5 5.5v13',
    play: 'M7.5 5v14l11-7z',
    in: 'M17 7 7 17M7 9v8h8',
    out: 'M7 17 17 7M9 7h8v8',
    swap: 'M4 8h15M15.5 4.5 19 8l-3.5 3.5M20 16H5M8.5 12.5 5 16l3.5 3.5',
    unlock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 7.7-1.5',
    star: 'm12 3.5 2.6 5.6 6 .8-4.4 4.2 1.1 6L12 17.2l-5.3 2.9 1.1-6-4.4-4.2 6-.8z',
    flame: 'M12 3c.5 4.5 6 6.5 6 12a6 6 0 0 1-12 0c0-2 1-3.5 2.5-5 .3 1.3 1 2 2 2.5C10 9 10.5 6 12 3z',
    undo: 'M9 5 4.5 9.5 9 14M5 9.5h9.5a5 5 0 0 1 0 10H11',
    dash: 'M7 12h10',
    down: 'M12 4v12M7 11l5 5 5-5M5 20h14',
    left: 'm14.5 6-6 6 6 6',
    right: 'm9.5 6 6 6-6 6',
    first: 'm17 6-6 6 6 6M7 6v12',
    last: 'm7 6 6 6-6 6M17 6v12',
    plus: 'M12 5v14M5 12h14',
    wallet: 'M17 8V5H6a2.5 2.5 0 0 0-2.5 2.5v9A2.5 2.5 0 0 0 6 19h14.5V9H6M16.5 14v.1',
    token: 'm12 3 8 4.5v9L12 21l-8-4.5v-9zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z',
    stake: 'M12 21v-9M12 14c-5 0-7.5-2.5-7.5-7 5 0 7.5 2.5 7.5 7zM12 11.5c0-5 2.5-7.5 7.5-7.5 0 5-2.5 7.5-7.5 7.5z',
    list: 'M9 6h11M9 12h11M9 18h11M4.5 6v.1M4.5 12v.1M4.5 18v.1',
    sliders: 'M4 7.5h9M18 7.5h2M15.5 5v5M4 16.5h2M11 16.5h9M8.5 14v5',
    eye: 'M2.5 12C5 7.5 8 5.5 12 5.5s7 2 9.5 6.5c-2.5 4.5-5.5 6.5-9.5 6.5S5 16.5 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z',
    key: 'M8 11.5a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM11 12.5 19.5 4M16 7.5l3 3',
    lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
    pencil: 'M4 20l1-4.5L16.5 4 20 7.5 8.5 19z',
  };

  export type IconName = keyof typeof PATHS;
</script>

<script lang="ts">
  const { name }: { name: IconName } = $props();
</script>

<svg viewBox="0 0 24 24" aria-hidden="true"><path d={PATHS[name]} /></svg>

<style>
  svg {
    flex: none;
    width: 1.15em;
    height: 1.15em;
    fill: none;
    stroke: currentColor;
    stroke-width: 2;
    stroke-linecap: round;
    stroke-linejoin: round;
    vertical-align: -0.2em;
  }
</style>
