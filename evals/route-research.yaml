about: A question about the whole repository goes to the researcher.
prompt: Survey the whole repository, and list every place that reads an environment variable, with its default.
files:
  api/server.py: "import os\nPORT = int(os.environ.get('PORT', 8000))\n"
  api/store.py: "from os import getenv\nURL = getenv('STORE_URL', 'sqlite://')\n"
  jobs/nightly.sh: "echo \"${REPORT_TO:-ops}\"\n"
  web/client.js: "export const base = process.env.API_BASE ?? '/api';\n"
trials: 5
at_least: 4
rules: {route: [kael, veyra]}
