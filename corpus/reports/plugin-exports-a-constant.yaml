report: https://github.com/thedotmack/claude-mem/issues/4197
part: plugins
fault: A plugin for OpenCode 1 exports a list beside its function.
seen: OpenCode 1.19.5 logged `Plugin export is not a function`, and the plugin got no event.
first_try: missed
caught: {profile: FAST, level: error, code: plugin-dropped}
files:
  .opencode/agents/helper.md: |
    ---
    description: Answers questions about the code
    mode: subagent
    ---
    Answer briefly.
broken:
  .opencode/plugins/memory.js: |
    export const EVENTS = ["session.created", "session.idle"]

    export const Memory = async () => ({
      event: async ({ event }) => {
        if (EVENTS.includes(event.type)) console.error(event.type)
      },
    })
mended:
  .opencode/plugins/memory.js: |
    const EVENTS = ["session.created", "session.idle"]

    export const Memory = async () => ({
      event: async ({ event }) => {
        if (EVENTS.includes(event.type)) console.error(event.type)
      },
    })
