# It has no MCP and cannot be resumed, so in a conversation it gets the tools and the user as shell commands.
program: mini
install: pipx install mini-swe-agent
versionArgs: --help
minVersion: '2.0'
# Its own cost limit goes by a price list of its own. --max-cost is the same for every loop.
args: --yolo --exit-immediately --cost-limit 0 --model "openai/$TWOLOOP_MODEL_ID" --task "$(cat)"
env:
  LITELLM_LOCAL_MODEL_COST_MAP: 'True'
  MSWEA_CONFIGURED: 'true'
  MSWEA_COST_TRACKING: ignore_errors
conversation:
  # The user may take longer to reply than the 30 s that it gives a command.
  args: --config mini.yaml --config environment.timeout=86400
