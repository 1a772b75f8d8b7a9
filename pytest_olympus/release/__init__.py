"""Rules for a release's version, documents and notes, and the gate that applies them."""
