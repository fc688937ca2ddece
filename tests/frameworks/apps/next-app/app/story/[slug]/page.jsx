import Link from "next/link";
import { notFound } from "next/navigation";
import * as content from "../../../shared/content";
import { Story } from "../../../shared/views";

export async function generateMetadata({ params }) {
  return { title: content.story((await params).slug)?.title };
}

export default async function Page({ params }) {
  return <Story Link={Link} story={content.story((await params).slug) ?? notFound()} />;
}
