import Link from "next/link";
import { Frame } from "../shared/views";

export const dynamic = "force-dynamic";
export const metadata = { title: "The Ledger" };

export default function Layout({ children }) {
  return <html lang="en"><body><Frame Link={Link}>{children}</Frame></body></html>;
}
