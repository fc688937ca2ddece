import Head from "next/head";
import Link from "next/link";
import * as content from "../../shared/content";
import { Listing } from "../../shared/views";

export function getServerSideProps({ params }) {
  const listing = content.listing(params?.page);
  return listing ? { props: { listing } } : { notFound: true };
}

export default function Page({ listing }) {
  return <><Head><title>The Ledger</title></Head><Listing Link={Link} listing={listing} /></>;
}
