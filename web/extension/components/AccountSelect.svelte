<script lang="ts">
  import type { Offered } from '../accounts';

  interface Props {
    label: string;
    accounts: Offered[];
    chosen: Offered;
    onchoose: (account: Offered) => void;
  }

  const { label, accounts, chosen, onchoose }: Props = $props();
</script>

<select aria-label={label} bind:value={() => chosen, onchoose}>
  {#each accounts as account (`${account.wallet.id}/${account.info.index}`)}
    <option value={account}>{account.title}</option>
  {/each}
</select>
