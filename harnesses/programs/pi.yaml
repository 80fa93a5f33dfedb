program: pi
# On Node 20, npm takes a release that has no MCP.
install: npm install -g @earendil-works/pi-coding-agent (with Node 22 or later)
minVersion: '1.0'
args: --print --provider twoloop --model "$TWOLOOP_MODEL_ID"
env: { PI_OFFLINE: 1, PI_TELEMETRY: 0 }
varies: ['Wall time [\d.]+']
files:
  .pi/agent/models.json:
    providers:
      twoloop:
        api: openai-completions
        baseUrl: ${OPENAI_BASE_URL}
        apiKey: ${OPENAI_API_KEY}
        models: [{ id: '${TWOLOOP_MODEL_ID}' }]
conversation:
  args: --append-system-prompt "$TWOLOOP_POLICY"
  resume: --continue
  files:
    .pi/agent/mcp.json:
      mcpServers: { twoloop: { url: '${TWOLOOP_MCP_URL}' } }
