"""Word vectors, seeded and learned."""
