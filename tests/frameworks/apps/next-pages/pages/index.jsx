export { default, getServerSideProps } from "./page/[page]";
