"""Uses the talker through the official client, in the mode given, and prints what it saw."""

import asyncio
import contextlib
import json
import sys

import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client

url, token, mode = sys.argv[1:]
seen = {"progress": [], "questions": []}
statuses = []
noticed = asyncio.Event()


async def on_response(response):
    statuses.append(response.status_code)


async def on_progress(_done, _total, message):
    seen["progress"].append(message)


async def on_question(_context, params):
    seen["questions"].append(params.message)
    return types.ElicitResult(action="accept", content={"name": "Ada", "size": "large"})


async def on_message(message):
    if isinstance(message, types.PromptListChangedNotification):
        noticed.set()


@contextlib.asynccontextmanager
async def connect(token):
    headers, hooks = {"authorization": f"Bearer {token}"}, {"response": [on_response]}
    async with httpx2.AsyncClient(headers=headers, event_hooks=hooks, timeout=None) as http:
        transport = streamable_http_client(url, http_client=http)
        handlers = {"elicitation_callback": on_question, "message_handler": on_message}
        async with Client(transport, mode=mode, **handlers) as client:
            yield client


async def tour(client):
    def call(method, arguments, **options):
        return client.call_tool(f"TalkerService_T_{method}", arguments, **options)

    seen["revision"] = client.protocol_version
    seen["tools"] = [tool.name for tool in (await client.list_tools()).tools]
    seen["count"] = (await call("ToCount", {})).content[0].text
    await call("ToReportProgress", {"steps": 2}, progress_callback=on_progress)
    seen["ordered_for"] = (await call("ToTakeOrder", {})).structured_content["name"]

    resource = (await client.list_resources()).resources[0]
    seen["resource"] = (await client.read_resource(resource.uri)).contents[0].text
    prompt = (await client.list_prompts()).prompts[0]
    filled = await client.get_prompt(prompt.name, {"name": "Ada"})
    seen["prompt"] = filled.messages[0].content.text

    if mode == "legacy":
        await call("ToAddPrompt", {"name": "new"})
        await noticed.wait()
    else:
        async with client.listen(prompts_list_changed=True) as changes:
            await call("ToAddPrompt", {"name": "new"})
            await anext(changes)
    seen["prompts_after_notice"] = [it.name for it in (await client.list_prompts()).prompts]


async def main():
    async with connect(token) as client:
        await tour(client)
    try:
        async with connect("not-the-token"):
            seen["refusal"] = None
    except* MCPError:
        seen["refusal"] = statuses[-1]
    print(json.dumps(seen))


asyncio.run(main())
