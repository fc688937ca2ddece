import Link from "next/link";
import { notFound } from "next/navigation";
import * as content from "../../../shared/content";
import { Listing } from "../../../shared/views";

export default async function Page({ params }) {
  return <Listing Link={Link} listing={content.listing((await params).page) ?? notFound()} />;
}
