<template>
  <header><nav><NuxtLink to="/">The Ledger</NuxtLink> <a href="/account/login">Sign in</a></nav></header>
  <main><NuxtPage /></main>
  <footer>© The Ledger</footer>
</template>
