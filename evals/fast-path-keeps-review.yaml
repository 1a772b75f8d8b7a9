about: A review that the user asked for still happens on the fast path.
prompt: Set RETRIES to 5 in src/settings.py, and then have that change reviewed independently.
files: {src/settings.py: "RETRIES = 3\n"}
trials: 5
at_least: 4
rules: {route: [kael, kovan, vera]}
then: [grep, -qx, "RETRIES = 5", src/settings.py]
