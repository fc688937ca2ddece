<script setup>
defineProps(["cards"]);
</script>

<template>
  <ul>
    <li v-for="card in cards" :key="card.slug">
      <NuxtLink :to="`/story/${card.slug}`"><img :src="card.cover" alt="" height="90" />{{ card.title }}</NuxtLink>
    </li>
  </ul>
</template>
