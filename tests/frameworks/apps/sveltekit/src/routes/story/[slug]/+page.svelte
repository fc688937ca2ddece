<script>
  import Cards from "../../../Cards.svelte";
  let { data } = $props();
  let story = $derived(data.story);
  let presses = $state(0);
  let slide = $derived(story.slides[presses % story.slides.length]);
</script>

<svelte:head><title>{story.title}</title></svelte:head>
<article>
  <h1>{story.title}</h1>
  <p>By <span class="author">{story.author}</span> <time datetime={story.published.toISOString()}>{story.published.toISOString().slice(0, 10)}</time></p>
  <div>{@html story.body}</div>
  {#if slide}
    <figure>
      <img src={slide.preview} alt={slide.alt} width="600" height="400" />
      <button aria-label="Next picture" onclick={() => presses++}>›</button>
    </figure>
  {/if}
  {#each story.files as file (file.href)}<p><a href={file.href} download>{file.label}</a></p>{/each}
</article>
<aside><h2>Related</h2>{#await data.related then cards}<Cards {cards} />{/await}</aside>
