from pytest_olympus.pack.layout import Layout

LAYOUT = Layout(
    places=(("project", ".toy"), ("home", ".toy")),
    looks_like_agent=lambda file: file.dest.endswith(".bot"),
    agent_suffix=".bot",
    state=r"login",
)
