"""Archive the articles, pictures and PDFs of JavaScript-heavy sites."""
