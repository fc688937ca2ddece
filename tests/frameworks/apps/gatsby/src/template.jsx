import { Link as GatsbyLink } from "gatsby";
import React from "react";
import { Frame, Listing, Story } from "../shared/views";

const Link = ({ href, children }) => <GatsbyLink to={href}>{children}</GatsbyLink>;

export const Head = ({ pageContext: { story } }) => <title>{story?.title ?? "The Ledger"}</title>;

export default function Template({ pageContext: { story, listing } }) {
  return <Frame Link={Link}>{story ? <Story Link={Link} story={story} /> : <Listing Link={Link} listing={listing} />}</Frame>;
}
