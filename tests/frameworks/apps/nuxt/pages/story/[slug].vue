<script setup>
const { data: story } = await useFetch(`/api/story/${useRoute().params.slug}`);
if (!story.value) throw createError({ statusCode: 404 });
useHead({ title: story.value.title });
const shown = ref(0);
</script>

<template>
  <div>
    <article>
      <h1>{{ story.title }}</h1>
      <p>By <span class="author">{{ story.author }}</span> <time :datetime="story.published">{{ story.published.slice(0, 10) }}</time></p>
      <div v-html="story.body" />
      <figure v-if="story.slides.length">
        <img :src="story.slides[shown].preview" :alt="story.slides[shown].alt" width="600" height="400" />
        <button aria-label="Next picture" @click="shown = (shown + 1) % story.slides.length">›</button>
      </figure>
      <p v-for="file in story.files" :key="file.href"><a :href="file.href" download>{{ file.label }}</a></p>
    </article>
    <aside><h2>Related</h2><StoryCards :cards="story.related" /></aside>
  </div>
</template>
