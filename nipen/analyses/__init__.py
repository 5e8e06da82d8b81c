"""Internal: what a fitted model says of members, roll calls and topics."""
