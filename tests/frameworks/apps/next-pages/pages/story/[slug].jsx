import Head from "next/head";
import Link from "next/link";
import * as content from "../../shared/content";
import { Story } from "../../shared/views";

export function getServerSideProps({ params }) {
  const story = content.story(params.slug);
  return story ? { props: { story } } : { notFound: true };
}

export default function Page({ story }) {
  return <><Head><title>{story.title}</title></Head><Story Link={Link} story={story} /></>;
}
