"""One reader for each format of known answers. docs/known-answers.md describes them."""
