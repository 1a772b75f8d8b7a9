report: https://github.com/affaan-m/ECC/issues/1287
part: packaging
fault: The npm package holds the plugin's source, but not the built file that `main` names.
seen: Given the tarball, OpenCode 2.2.5 failed the plugin with `Plugin entrypoint not found`.
first_try: missed
caught: {profile: FAST, level: error, code: files-entry}
files:
  src/index.ts: |
    export default { id: "greeter", async setup(): Promise<void> {} }
broken:
  package.json: |
    {
      "name": "opencode-greeter",
      "version": "1.0.0",
      "type": "module",
      "main": "dist/index.js",
      "keywords": [
        "opencode",
        "opencode-plugin"
      ],
      "files": [
        "src"
      ],
      "peerDependencies": {
        "@opencode/plugin": "*"
      },
      "peerDependenciesMeta": {
        "@opencode/plugin": {
          "optional": true
        }
      }
    }
mended:
  package.json: |
    {
      "name": "opencode-greeter",
      "version": "1.0.0",
      "type": "module",
      "main": "dist/index.js",
      "keywords": [
        "opencode",
        "opencode-plugin"
      ],
      "files": [
        "src",
        "dist"
      ],
      "peerDependencies": {
        "@opencode/plugin": "*"
      },
      "peerDependenciesMeta": {
        "@opencode/plugin": {
          "optional": true
        }
      }
    }
  dist/index.js: |
    export default { id: "greeter", async setup() {} }
