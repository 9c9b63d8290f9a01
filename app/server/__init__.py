"""Panel sessions, the protocol between a page and its session, and reconnection."""
