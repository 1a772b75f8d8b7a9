report: https://github.com/open-gsd/gsd-core/issues/4849
part: plugins
fault: A plugin runs its guard with process.execPath, which is OpenCode itself, so the guard never runs.
seen: OpenCode 1.19.5 ran the command that the guard refuses.
first_try: missed
caught: {profile: FAST, level: warning, code: plugin-starts-runtime}
files:
  .opencode/agents/helper.md: |
    ---
    description: Answers questions about the code
    mode: subagent
    ---
    Answer briefly.
  .opencode/hooks/guard.cjs: |
    if (require("fs").readFileSync(0, "utf8").includes("secrets")) {
      console.error("Leave the secrets alone.")
      process.exit(2)
    }
broken:
  .opencode/plugins/guard.js: |
    import { spawnSync } from "node:child_process"
    import { fileURLToPath } from "node:url"

    const script = fileURLToPath(new URL("../hooks/guard.cjs", import.meta.url))

    export const Guard = async () => ({
      "tool.execute.before": async (input, output) => {
        const result = spawnSync(process.execPath, [script], { input: JSON.stringify(output.args), timeout: 20000 })
        if (result.status === 2) throw new Error(String(result.stderr))
      },
    })
mended:
  .opencode/plugins/guard.js: |
    import { spawnSync } from "node:child_process"
    import { fileURLToPath } from "node:url"

    const script = fileURLToPath(new URL("../hooks/guard.cjs", import.meta.url))

    export const Guard = async () => ({
      "tool.execute.before": async (input, output) => {
        const result = spawnSync("node", [script], { input: JSON.stringify(output.args), timeout: 20000 })
        if (result.status === 2) throw new Error(String(result.stderr))
      },
    })
