program: opencode
install: npm install -g opencode-ai
args: run --model "twoloop/$TWOLOOP_MODEL_ID"
varies: ["Today's date: .*"]
env:
  OPENCODE_DISABLE_AUTOUPDATE: 1
  OPENCODE_DISABLE_DEFAULT_PLUGINS: 1
  OPENCODE_DISABLE_LSP_DOWNLOAD: 1
  OPENCODE_DISABLE_MODELS_FETCH: 1
files:
  # Without these two, it would download its kit for plugins in every episode.
  .config/opencode/node_modules/.keep: ''
  .config/opencode/package-lock.json: { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } }
  .config/opencode/config.json:
    share: disabled
    # Nobody is there to approve a tool.
    permission: allow
    enabled_providers: [twoloop]
    provider:
      twoloop:
        npm: '@ai-sdk/openai-compatible'
        options: { baseURL: '${OPENAI_BASE_URL}', apiKey: '${OPENAI_API_KEY}' }
        models: { '${TWOLOOP_MODEL_ID}': {} }
conversation:
  resume: --continue
  files:
    .config/opencode/opencode.json:
      instructions: ['${TWOLOOP_POLICY}']
      mcp: { twoloop: { type: remote, url: '${TWOLOOP_MCP_URL}' } }
