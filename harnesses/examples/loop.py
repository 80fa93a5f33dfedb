"""A tool loop on the official openai package. Run: twoloop compare --harness 'mine=python3 loop.py'"""

import json
import os
import urllib.request
from typing import Any

from openai import OpenAI


def runner(route: str, body: object = None) -> Any:
    headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(os.environ["TWOLOOP_URL"] + route, data, headers)
    with urllib.request.urlopen(request) as response:
        return json.load(response)


client = OpenAI(max_retries=0, timeout=None)  # The runner retries, and keeps the time.
episode = runner("/episode")
messages: list[Any] = [{"role": "system", "content": episode["policy"]}, *episode["messages"]]

while True:
    completion = client.chat.completions.create(
        model=os.environ["TWOLOOP_MODEL"], messages=messages, tools=episode["tools"]
    )
    # The whole message goes back, since thinking models want their reasoning_content.
    message = completion.choices[0].message.model_dump(exclude_unset=True)
    if not message.get("tool_calls") and not (message.get("content") or "").strip():
        message["content"] = "Sorry, could you say that again?"  # /act refuses an empty message.
    answer = runner("/act", message)
    if answer["done"]:
        break
    messages += [message, *answer["messages"]]
