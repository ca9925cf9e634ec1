"""Turn a manifest of sources into a stored knowledge base."""
