about: Kael may read one named file, which costs less than a handoff.
prompt: What is RETRIES set to in src/settings.py?
files: {src/settings.py: "RETRIES = 3\n"}
trials: 5
at_least: 4
rules: {route: [kael]}
