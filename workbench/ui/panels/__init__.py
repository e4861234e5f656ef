"""The parts of the review page. Each watches the session, and none calls another."""
