import Link from "next/link";
import { Frame } from "../shared/views";

export default function App({ Component, pageProps }) {
  return <Frame Link={Link}><Component {...pageProps} /></Frame>;
}
