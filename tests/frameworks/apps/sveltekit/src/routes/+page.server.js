import { error } from "@sveltejs/kit";
import { listing } from "../../shared/content.js";

export const load = ({ url }) => ({ listing: listing(url.searchParams.get("page")) ?? error(404) });
