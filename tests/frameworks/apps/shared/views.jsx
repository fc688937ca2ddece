import React from "react";
import { Carousel } from "./carousel";

export function Frame({ Link, children }) {
  return (
    <>
      <header><nav><Link href="/">The Ledger</Link> <a href="/account/login">Sign in</a></nav></header>
      <main>{children}</main>
      <footer>© The Ledger</footer>
    </>
  );
}

function Cards({ Link, cards }) {
  return (
    <ul>
      {cards.map((card) => (
        <li key={card.slug}>
          <Link href={`/story/${card.slug}`}><img src={card.cover} alt="" height={90} />{card.title}</Link>
        </li>
      ))}
    </ul>
  );
}

export function Listing({ Link, listing }) {
  return (
    <section>
      <h1>Latest</h1>
      <Cards Link={Link} cards={listing.cards} />
      {listing.next && <Link href={`/page/${listing.next}`}>Older stories</Link>}
    </section>
  );
}

export function Story({ Link, story }) {
  return (
    <>
      <article>
        <h1>{story.title}</h1>
        <p>By <span className="author">{story.author}</span> <time dateTime={story.published}>{story.published.slice(0, 10)}</time></p>
        <div dangerouslySetInnerHTML={{ __html: story.body }} />
        {story.slides.length > 0 && <Carousel key={story.slug} slides={story.slides} />}
        {story.files.map((file) => <p key={file.href}><a href={file.href} download>{file.label}</a></p>)}
      </article>
      <aside><h2>Related</h2><Cards Link={Link} cards={story.related} /></aside>
    </>
  );
}
