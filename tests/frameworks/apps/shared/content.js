import { readFileSync } from "node:fs";

let content;
const read = () => (content ??= JSON.parse(readFileSync(process.env.CONTENT, "utf8")));

export const listing = (page) => read().listings[Number(page ?? 1) - 1];
export const story = (slug) => read().stories[slug];
