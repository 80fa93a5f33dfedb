#!/bin/sh
# A tool loop on curl and jq. Run: twoloop compare --harness 'mine=sh loop.sh'
# JSON goes through pipes, never arguments: a conversation outgrows the limit on their size.
set -eu

runner() {
  url=$1
  shift
  curl --silent --show-error --fail --noproxy '*' "$url" "$@" \
    --header "Authorization: Bearer $OPENAI_API_KEY" --header 'Content-Type: application/json'
}
post() { printf '%s' "$2" | runner "$1" --data-binary @-; }
edit() {
  filter=$1
  shift
  printf '%s\n' "$@" | jq --compact-output --slurp "$filter"
}

episode=$(runner "$TWOLOOP_URL/episode")
request=$(edit '.[0] | {model: env.TWOLOOP_MODEL, tools, messages: ([{role: "system", content: .policy}] + .messages)}' "$episode")

while :; do
  completion=$(post "$OPENAI_BASE_URL/chat/completions" "$request")
  # /act refuses an empty message.
  message=$(edit '.[0].choices[0].message
    | if .tool_calls or (.content // "" | test("\\S")) then . else .content = "Sorry, could you say that again?" end' "$completion")
  answer=$(post "$TWOLOOP_URL/act" "$message")
  [ "$(edit '.[0].done' "$answer")" = true ] && break
  request=$(edit '. as [$request, $message, $answer] | $request | .messages += [$message] + $answer.messages' "$request" "$message" "$answer")
done
