export default defineNuxtConfig({
  compatibilityDate: "2025-01-01",
  sourcemap: false,
  app: { head: { title: "The Ledger", htmlAttrs: { lang: "en" } } },
});
