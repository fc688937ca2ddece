function __doPostBack(target, argument) {
  const form = $("#aspnetForm");
  form.__EVENTTARGET.value = target;
  form.__EVENTARGUMENT.value = argument;
  form.submit();
}
