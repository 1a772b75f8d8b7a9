# What Codex 0.177.4 accepts in config.toml, and so in a role file. `python -m ci.codex_shape` writes the top-level
# keys and the kinds of the values. Add a nested key by hand, and run it again.
#
# A value is a kind (see shape.py), `one of` some words, or alternatives joined by `|`. `[x]` is a list of x.
# In a table, `*` stands for any other key; without it other keys are ignored. The top level takes no other key.
# `$needs` names the required keys, and `$or` says what passes in place of the table.
model: text
daybreak: bool
review_model: text
model_provider: text
model_context_window: int
model_auto_compact_token_limit: int
model_auto_compact_token_limit_scope: one of total body_after_prefix
model_post_turn_compact_threshold_percent: byte
approval_policy: &id001
  granular:
    sandbox_approval: bool
    rules: bool
    mcp_elicitations: bool
    $needs: sandbox_approval rules mcp_elicitations
  $needs: granular
  $or: one of untrusted on-failure on-request never
approvals_reviewer: one of user auto_review guardian_subagent
auto_review:
  timeout_ms: count
  circuit_break_action: one of default strict
  policy: text
  experimental_conversation_history_prompt: text
  conversation_history_max_output_tokens: positive
browser_use:
  origins:
    '*':
      access: one of allow deny
      downloads: one of allow deny
      uploads: one of allow deny
      full_cdp_access: one of allow deny
  allow_history_access: bool
  default_origin_policy:
    access: one of allow deny
    downloads: one of allow deny
    uploads: one of allow deny
    full_cdp_access: one of allow deny
computer_use:
  default_app_access: one of allow deny
  macos:
    bundle_ids:
      '*': one of allow deny
  windows:
    aumids:
      '*': one of allow deny
    exes:
    - access: one of allow deny
      publisher_name: text
      product_name: text
      binary_name: text
      $needs: publisher_name product_name access
shell_environment_policy:
  inherit: one of core all none
  ignore_default_excludes: bool
  exclude: [text]
  set:
    '*': text
  include_only: [text]
  filters:
    '*': one of include exclude
  experimental_use_profile: bool
allow_login_shell: bool
sandbox_mode: one of read-only workspace-write danger-full-access
allow_symlinked_codex_home: bool
sandbox_workspace_write:
  writable_roots: [text]
  network_access: bool
  exclude_tmpdir_env_var: bool
  exclude_slash_tmp: bool
  $or: empty
default_permissions: text
permissions:
  '*':
    extends: text
    network:
      mode: one of limited full
      enabled: bool
      domains:
        '*': one of allow deny
      proxy_url: text
      enable_socks5: bool
      transparent_tcp: bool
      socks_url: text
      enable_socks5_udp: bool
      allow_upstream_proxy: bool
      dangerously_allow_non_loopback_proxy: bool
      dangerously_allow_all_unix_sockets: bool
      unix_sockets:
        '*': one of allow deny
      allow_local_binding: bool
      mitm: table
    description: text
    workspace_roots:
      '*': bool
    filesystem:
      glob_scan_max_depth: count
      '*': table | one of read write deny none
notify: [text]
instructions: text
developer_instructions: text
include_permissions_instructions: bool
include_apps_instructions: bool
include_collaboration_mode_instructions: bool
include_environment_context: bool
include_environment_context_time: bool
model_instructions_file: text
compact_prompt: text
forced_chatgpt_workspace_id: text | list
forced_login_method: one of chatgpt api
cli_auth_credentials_store: one of file keyring auto ephemeral
mcp_servers:
  '*':
    command: text
    env:
      '*': text
    cwd: text
    environment_id: text
    url: text
    enabled: bool
    default_tools_approval_mode: one of auto prompt writes approve
    name: text
    auth: one of oauth chatgpt ema_auth
    tools:
      '*':
        approval_mode: one of auto prompt writes approve
        output_token_limit: positive
    scopes: [text]
    omit_tools_from: [one of code_mode deferred direct]
    oauth:
      client_id: text
      client_secret: text
      token_endpoint_auth_method: one of client_secret_basic client_secret_post
      callback_url: text
      callback_port: count
      authorization_server_issuer: text
    tool_input_schema_max_bytes: positive
    bearer_token_env_var: text
    required: bool
    http_headers:
      '*': text
    env_http_headers:
      '*': text
    args: [text]
    disabled_tools: [text]
    env_vars: [text | table]
    http_headers_helper: text
    http_headers_helper_env_vars: [text]
    startup_timeout_ms: count
    startup_readiness: one of connection catalog
    supports_parallel_tool_calls: bool
    enabled_tools: [text]
    oauth_resource: text
    startup_timeout_sec: seconds
    tool_timeout_sec: seconds
mcp_enterprise_managed_auth:
  idp:
    issuer: text
    client_id: text
    client_secret: text
    token_endpoint_auth_method: one of client_secret_basic client_secret_post
    '*': nothing
    $needs: issuer client_id
  '*': nothing
  $needs: idp
mcp_oauth_credentials_store: one of auto file keyring disabled
mcp_oauth_callback_port: count
mcp_oauth_callback_url: text
mcp_optional_startup_grace_ms: count
model_providers:
  '*':
    name: text
    capabilities:
      cyber_access_programs: bool
      external_web_access: bool
      remote_compaction: one of unsupported v2
    auth:
      command: text
      cwd: text
      timeout_ms: positive
      args: [text]
      refresh_interval_ms: count
      $needs: command
    project_id: text
    location: text
    base_url: text
    env_key: text
    credential_file: text
    model_catalog_url: text
    usage_url: text
    env_key_instructions: text
    experimental_bearer_token: text
    aws:
      profile: text
      region: text
      credential_export:
        command: text
        timeout_ms: positive
        args: [text]
        $needs: command
      auth_refresh:
        command: text
        timeout_ms: positive
        args: [text]
        $needs: command
    wire_api: one of responses
    query_params:
      '*': text
    http_headers:
      '*': text
    env_http_headers:
      '*': text
    request_max_retries: count
    stream_max_retries: count
    stream_idle_timeout_ms: count
    websocket_connect_timeout_ms: count
    requires_openai_auth: bool
    supports_websockets: bool
    supports_standalone_web_search: bool
project_doc_max_bytes: count
project_doc_fallback_filenames: [text]
tool_output_token_limit: count
background_terminal_max_timeout: count
thread_unload_delay_secs: count
js_repl_node_path: text
js_repl_node_module_dirs: [text]
profile: text
profiles:
  '*':
    model: text
    model_reasoning_effort: word
    sandbox_mode: one of read-only workspace-write danger-full-access
    approval_policy: *id001
history:
  max_bytes: count
  persistence: one of save-all none
  $or: empty
rollout_trace:
  max_bytes: count
  max_payload_bytes: count
sqlite_home: text
log_dir: text
file_opener: one of vscode vscode-insiders windsurf cursor none
tui:
  notifications: bool | list
  theme: text
  notification_method: one of auto osc9 osc777 bel
  notification_condition: one of unfocused always
  disable_paste_burst: bool
  session_picker_view: one of comfortable dense
  effects:
    title: bool
    progress: bool
    effort: bool
    starfield: bool
    shimmer: bool
    welcome: bool
  pet: text
hide_agent_reasoning: bool
show_raw_agent_reasoning: bool
model_reasoning_effort: word
plan_mode_reasoning_effort: word
model_reasoning_summary: one of auto concise detailed none
model_verbosity: one of low medium high
model_catalog_json: text
personality: one of none friendly pragmatic
service_tier: text
chatgpt_base_url: text
apps_mcp_product_sku: text
responses:
  process_mode: one of streaming after_complete_response
responses_api_metadata:
  '*': text
orchestrator:
  skills:
    enabled: bool
  mcp:
    enabled: bool
cloud:
  skills:
    enabled: bool
openai_base_url: text
audio:
  microphone_channel: int | list
  microphone: text
  speaker: text
experimental_realtime_ws_base_url: text
experimental_realtime_webrtc_call_base_url: text
experimental_realtime_ws_model: text
realtime:
  version: one of v1 v2 v3
  type: one of conversational transcription
  transport: one of webrtc websocket
  voice: text
experimental_realtime_ws_backend_prompt: text
experimental_realtime_ws_startup_context: text
experimental_realtime_start_instructions: text
experimental_thread_store_endpoint: text
experimental_thread_store:
  type: one of local in_memory
  $needs: type
projects:
  '*':
    trust_level: one of trusted untrusted
web_search: one of disabled cached indexed live
tools:
  web_search: bool | table
  experimental_request_user_input:
    enabled: bool
  update_plan:
    enabled: bool
tool_suggest:
  discoverables:
  - id: text
    type: one of connector plugin
    $needs: type id
  disabled_tools:
  - id: text
    type: one of connector plugin
    $needs: type id
  $or: empty
code_mode:
  heartbeat_interval_s: count
agents:
  enabled: bool
  max_concurrent_threads_per_session: count
  max_threads: count
  max_depth: int
  default_subagent_model: text
  default_subagent_reasoning_effort: word
  job_max_runtime_seconds: count
  interrupt_message: bool
  '*':
    description: text
    config_file: text
    nickname_candidates: [text]
goals:
  max_goal_token_budget: positive
memories:
  version: one of v1 v2
  dual_write: bool
  disable_on_external_context: bool
  no_memories_if_mcp_or_web_search: bool
  generate_memories: bool
  use_memories: bool
  dedicated_tools: bool
  max_raw_memories_for_consolidation: count
  max_unused_days: int
  max_rollout_age_days: int
  max_rollouts_per_startup: count
  min_rollout_idle_hours: int
  min_rate_limit_remaining_percent: int
  extract_model: text
  consolidation_model: text
  consolidation_service_tier: text
skills:
  config:
  - path: text
    enabled: bool
    name: text
    $needs: enabled
  bundled:
    enabled: bool
  include_instructions: bool
  max_context_tokens: positive
  $or: empty
hooks:
  state:
    '*':
      enabled: bool
      trusted_hash: text
      trusted_content_hash: text
  PreModelRequest: &id002
  - matcher: text
    hooks:
    - type: one of command mcp_tool prompt agent
      $needs: type
  PostModelRequest: *id002
  PreToolUse: *id002
  PermissionRequest: *id002
  PostToolUse: *id002
  PreCompact: *id002
  PostCompact: *id002
  SessionStart: *id002
  SessionEnd: *id002
  UserPromptSubmit: *id002
  SubagentStart: *id002
  SubagentStop: *id002
  Stop: *id002
  Interrupt: *id002
plugins:
  '*':
    enabled: bool
    remote_plugin_id: text
    release_id: text
    auto_provision: bool
    mcp_servers:
      '*':
        enabled: bool
        default_tools_approval_mode: one of auto prompt writes approve
        tools:
          '*': table
        disabled_tools: [text]
        enabled_tools: [text]
    apps:
      '*':
        enabled: bool
        approvals_reviewer: one of user auto_review guardian_subagent
        destructive_enabled: bool
        open_world_enabled: bool
        default_tools_approval_mode: one of auto prompt writes approve
        tools:
          '*': table
        omit_tools_from: [one of code_mode deferred direct]
        default_tools_enabled: bool
        links:
          '*': table
marketplaces:
  '*':
    ref: text
    source: text
    auto_update: bool
    last_updated: text
    last_revision: text
    source_type: one of git local
    sparse_paths: [text]
features:
  apps_mcp_path_override: bool | table
  async_compaction: bool | table
  code_mode: bool | table
  code_mode_host: bool | table
  context_management: bool | table
  current_time_reminder: bool | table
  guardianv2: bool | table
  guardianv3: bool | table
  multi_agent_v2:
    enabled: bool
    usage_hint_enabled: bool
    preserve_fork_prefix: bool
    hide_spawn_agent_metadata: bool
    expose_spawn_agent_environment_ids: bool
    expose_spawn_agent_model_overrides: bool
    expose_spawn_agent_service_tier: bool
    wait_agent_enabled: bool
    interrupt_at_item_boundary: bool
    disable_native_tools: bool
    disable_direct_message: bool
    message_board_in_memory: bool
    non_code_mode_only: bool
    max_concurrent_threads_per_session: count
    min_wait_timeout_ms: count
    max_wait_timeout_ms: count
    default_wait_timeout_ms: count
    usage_hint_text: text
    root_agent_usage_hint_text: text
    subagent_usage_hint_text: text
    subagent_developer_instructions: text
    multi_agent_mode_hint_text: text
    tool_namespace: text
    message_board_remote: table
    '*': nothing
    $or: bool
  network_proxy: bool | table
  non_prefixed_mcp_tool_names: bool | table
  rollout_budget: bool | table
  runtime_agent_instances: bool | table
  send_message_to_user_async: bool | table
  sleep_tool: bool | table
  token_budget: bool | table
  tool_registry: table
  '*': bool
suppress_unstable_features_warning: bool
ghost_snapshot:
  ignore_large_untracked_files: int
  ignore_untracked_files_over_bytes: int
  ignore_large_untracked_dirs: int
  large_untracked_dir_warning_threshold: int
  disable_warnings: bool
project_root_markers: [text]
check_for_update_on_startup: bool
disable_paste_burst: bool
analytics:
  enabled: bool
feedback:
  enabled: bool
apps:
  '*':
    enabled: bool
    approvals_reviewer: one of user auto_review guardian_subagent
    destructive_enabled: bool
    open_world_enabled: bool
    default_tools_approval_mode: one of auto prompt writes approve
    tools:
      '*':
        enabled: bool
        approvals_reviewer: one of user auto_review guardian_subagent
        approval_mode: one of auto prompt writes approve
    omit_tools_from: [one of code_mode deferred direct]
    default_tools_enabled: bool
    links:
      '*':
        approvals_reviewer: one of user auto_review guardian_subagent
        default_tools_approval_mode: one of auto prompt writes approve
desktop: table
otel:
  tool_result:
    max_bytes: count
  headers_helper: text
  headers_helper_refresh_interval_ms: positive
  log_sse_deltas: bool
  log_user_prompt: bool
  log_agent_responses: bool
  log_guardian_assessments: bool
  environment: text
  exporter: table | one of none gateway statsig
  trace_exporter: table | one of none gateway statsig
  metrics_exporter: table | one of none gateway statsig
  span_attributes:
    '*': text
  tracestate:
    '*':
      '*': text
windows:
  sandbox: one of elevated unelevated mxc
  allow_mxc: bool
notice:
  hide_gov_cloud_guidance: bool
  hide_full_access_warning: bool
  hide_world_writable_warning: bool
  fast_default_opt_out: bool
  hide_rate_limit_model_nudge: bool
  hide_gpt5_1_migration_prompt: bool
  model_migrations:
    '*': text
  external_config_migration_prompts:
    home: bool
    projects:
      '*': bool
    home_last_prompted_at: int
    project_last_prompted_at:
      '*': int
experimental_compact_prompt_file: text
experimental_use_unified_exec_tool: bool
oss_provider: text
