"""Pure functions from scores to spans, frames and tuples."""
