"""The LIVE profile as a part of a qualification. The trials themselves are in the `live` package."""
