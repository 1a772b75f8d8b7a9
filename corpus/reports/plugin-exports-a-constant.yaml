report: https://github.com/thedotmack/claude-mem/issues/4197
part: plugins
fault: A plugin for OpenCode 1 exports a list beside its function.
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
