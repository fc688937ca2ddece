<script>
  let { children } = $props();
</script>

<header><nav><a href="/">The Ledger</a> <a href="/account/login" rel="external">Sign in</a></nav></header>
<main>{@render children()}</main>
<footer>© The Ledger</footer>
