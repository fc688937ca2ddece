"use client";
import React, { useState } from "react";

export function Carousel({ slides }) {
  const [shown, show] = useState(0);
  return (
    <figure>
      <img src={slides[shown].preview} alt={slides[shown].alt} width={600} height={400} />
      <button aria-label="Next picture" onClick={() => show((shown + 1) % slides.length)}>›</button>
    </figure>
  );
}
