<script>
  import Cards from "../Cards.svelte";
  let { data } = $props();
</script>

<svelte:head><title>The Ledger</title></svelte:head>
<section>
  <h1>Latest</h1>
  <Cards cards={data.listing.cards} />
  {#if data.listing.next}<a href="/?page={data.listing.next}">Older stories</a>{/if}
</section>
