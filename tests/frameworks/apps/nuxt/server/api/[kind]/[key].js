import { listing, story } from "../../../shared/content";

export default defineEventHandler(({ context: { params } }) => {
  const found = (params.kind === "story" ? story : listing)(params.key);
  if (!found) throw createError({ statusCode: 404 });
  return found;
});
