"""Views of one run record. A pack's text stays text in each."""
