<!-- @component Opens a transaction that was built or signed elsewhere, to co-sign it, add witnesses to it, or send it. -->
<script lang="ts">
  import { reviewFile, type FileReview as Review } from '../../../workers/dapp';
  import { canSign, readSigningFiles } from '../../../workers/wallet';
  import Card from '../../components/Card.svelte';
  import FilePicker from '../../components/FilePicker.svelte';
  import FormError from '../../components/FormError.svelte';
  import { Action } from '../../state/action.svelte';
  import { useAccount } from '../../state/context';
  import FileReview from './FileReview.svelte';

  const account = useAccount();
  const reading = new Action();
  let opened = $state.raw<Review>();

  const open = (files: File[]) =>
    reading.run(async () => (opened = await reviewFile(await readSigningFiles(files), account.current)));
</script>

<Card title={canSign(account.current.wallet) ? 'Sign or send a file' : 'Send a signed file'}>
  <FilePicker label="Choose or drop the files" multiple onpick={open}>
    A transaction in cardano-cli’s format, with any witness files.
  </FilePicker>
  <FormError message={reading.problem?.message} />
</Card>

{#if opened}<FileReview {opened} onclose={() => (opened = undefined)} />{/if}
