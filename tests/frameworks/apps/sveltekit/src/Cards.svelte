<script>
  let { cards } = $props();
</script>

<ul>
  {#each cards as card (card.slug)}
    <li><a href="/story/{card.slug}"><img src={card.cover} alt="" height="90" />{card.title}</a></li>
  {/each}
</ul>
