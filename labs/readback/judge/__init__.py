"""From a round's rows to its outcomes, and from those to its summaries."""
