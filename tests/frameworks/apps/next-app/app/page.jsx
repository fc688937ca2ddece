export { default } from "./page/[page]/page";
