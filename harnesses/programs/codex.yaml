program: codex
install: npm install -g @openai/codex
args: exec --skip-git-repo-check --model "$TWOLOOP_MODEL_ID"
varies: ['Chunk ID: \w+', 'Wall time:? [\d.]+', '<current_date>[\d-]+']
files:
  .codex/config.toml: |
    model_provider = "twoloop"
    # The episode is confined already, and nobody is there to approve anything.
    approval_policy = "never"
    sandbox_mode = "danger-full-access"
    # Only OpenAI's own servers can run this tool.
    web_search = "disabled"
    check_for_update_on_startup = false
    analytics.enabled = false
    feedback.enabled = false
    otel.metrics_exporter = "none"
    features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }

    [model_providers.twoloop]
    name = "twoloop"
    base_url = "${OPENAI_BASE_URL}"
    env_key = "OPENAI_API_KEY"
    wire_api = "responses"
conversation:
  args: >-
    -c "developer_instructions=$(cat "$TWOLOOP_POLICY")"
    -c "mcp_servers.twoloop={url='$TWOLOOP_MCP_URL', required=true, default_tools_approval_mode='approve'}"
  resume: resume --last
