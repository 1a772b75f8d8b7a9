"""The releases of OpenCode that our code depends on."""

TESTED = "2.2.5"
"""The release that the reader imitates, and that the mock claims to be."""

PREVIEW = "0.0.0"
"""What the preview builds of every line call themselves."""

READ_AS = {"1": "1.19.5", "2": TESTED}
"""For each line, the release against which the reader is held."""

READER_CHANGES = {
    "WEB_SEARCH_POLICY": "2.3.0",
    "MCP_POOL": "2.3.0",
    "MEDIA_ACTIONS_RENAMED": "2.4.0",
    "V1_MODEL_KEEPS_VARIANT": "2.4.2",
    "NAME_SETS_ID": "2.4.3",
    "EXPERIMENTAL_POLICIES": "2.5.1",
    "IDENTITIES": "2.5.1",
    "AUTOMATIONS": "2.5.1",
}
"""The first release that is known to have each change in how files are read. They were read of, and not run."""
