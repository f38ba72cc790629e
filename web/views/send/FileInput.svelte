<!-- @component Takes one or more files. It empties itself, so that the same file can be chosen again. -->
<script lang="ts">
  const { label, onfiles }: { label: string; onfiles: (files: File[]) => unknown } = $props();

  function take({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const files = [...(input.files ?? [])];
    input.value = '';
    if (files.length > 0) onfiles(files);
  }
</script>

<label><span class="muted">{label}</span><input type="file" multiple onchange={take} /></label>

<style>
  label {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
  }
</style>
