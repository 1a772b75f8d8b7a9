"""The run record, the source fingerprint, bundles, and the views of a record."""
