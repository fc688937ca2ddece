import { error } from "@sveltejs/kit";
import { story } from "../../../../shared/content.js";

export function load({ params }) {
  const found = story(params.slug) ?? error(404);
  // A Date, an object used twice and a promise: what this framework can send and JSON cannot.
  return {
    story: { ...found, published: new Date(found.published) },
    lead: found.slides[0],
    related: new Promise((resolve) => setTimeout(resolve, 1, found.related)),
  };
}
