program: claude
install: npm install -g @anthropic-ai/claude-code
# Nobody is there to approve a tool. Only Anthropic's own servers can run WebSearch.
args: >-
  --print --model "$TWOLOOP_MODEL_ID" --permission-mode acceptEdits --disallowedTools WebSearch
  --allowedTools Bash,Read,Edit,Write,NotebookEdit,WebFetch,Monitor,Skill,Workflow,mcp__twoloop
varies: ['Today''s date is [\d-]+']
env:
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: 1
  DISABLE_AUTOUPDATER: 1
  DISABLE_ERROR_REPORTING: 1
  DISABLE_TELEMETRY: 1
conversation:
  args: --mcp-config "$HOME/mcp.json" --append-system-prompt-file "$TWOLOOP_POLICY"
  resume: --continue
  files:
    mcp.json:
      mcpServers: { twoloop: { type: http, url: '${TWOLOOP_MCP_URL}' } }
