<script setup>
definePageMeta({ alias: "/" });
const { data: listing } = await useFetch(`/api/listing/${useRoute().params.page || 1}`);
</script>

<template>
  <section>
    <h1>Latest</h1>
    <StoryCards :cards="listing.cards" />
    <NuxtLink v-if="listing.next" :to="`/page/${listing.next}`">Older stories</NuxtLink>
  </section>
</template>
