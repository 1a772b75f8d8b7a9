"""The LIVE profile: what a real model chooses on the real runtimes, over several trials and within a budget."""
