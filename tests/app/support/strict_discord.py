"""Serves simcord with the rules of Discord's that it leaves out, and with more ways to act in it.

Every request is checked against Discord's OpenAPI description. Nonces, archived threads and one
thread to a message are enforced. Usage: strict_discord.py FOLDER_WITH_THE_BRIDGE_AND_THE_DESCRIPTION
"""

import base64
import importlib
import json
import re
import sys
from pathlib import Path
from typing import Any

from aiohttp import web
from jsonschema import Draft202012Validator

SPECS = Path(sys.argv.pop())
sys.path.append(str(SPECS))
bridge: Any = importlib.import_module("simcord_bridge")
DESCRIPTION = json.loads((SPECS / "discord-openapi.json").read_text())
FORUM = 15
Json = dict[str, Any]


def refusal(status: int, code: int, message: str) -> web.Response:
    return web.json_response({"code": code, "message": message, "retry_after": 0.1}, status=status)


def broken_rule(method: str, path: str, body: Any) -> str | None:
    templates = [t for t in DESCRIPTION["paths"] if re.fullmatch(re.sub(r"{\w+}", "[^/]+", t), path)]
    operations = [DESCRIPTION["paths"][t].get(method) for t in sorted(templates, key=lambda t: t.count("{"))]
    operation = next(filter(None, operations), None)
    if operation is None:
        return "no such route"
    content = operation.get("requestBody", {}).get("content", {}).get("application/json")
    if body is None or content is None:
        return None
    schema = content["schema"] | {"components": DESCRIPTION["components"]}
    return next((error.message for error in Draft202012Validator(schema).iter_errors(body)), None)


class Strict(bridge.Bridge):
    def __init__(self, port: int) -> None:
        super().__init__(port)
        backend, state = self.backend, self.state
        self.nonces: dict[str, bytes] = {}
        self.trouble: list[Json] = []
        self.files: dict[str, bytes] = {}
        state["faults"], state["uploads"] = [], []

        for name, roles in (("carol", []), ("colleague", [int(state["staff_role"])])):
            self.users[name] = backend.make_user(name).id
            backend.add_member(self.guild.id, self.users[name], roles=roles)
        self.other = backend.create_guild("Other")
        role = backend.create_role(self.other.id, "helpers")
        for name, user in self.users.items():
            backend.add_member(self.other.id, user, roles=[role.id] if name == "bob" else [])
        state["other"] = {"guild": str(self.other.id), "staff_role": str(role.id)}
        state["users"] = {name: str(user) for name, user in self.users.items()}
        for name, guild in (("general", self.guild), ("billing", self.guild), ("elsewhere", self.other)):
            state["channels"][name] = str(backend.create_channel(guild.id, name).id)
        tags = [
            {"id": str(backend.snowflake()), "name": name, "moderated": False}
            for name in ("open", "Waiting", "Claimed", "Resolved")
        ]
        backend.get_channel(int(state["channels"]["forum"])).available_tags = tags

    async def rest(self, request: web.Request) -> web.StreamResponse:
        method, path = request.method.lower(), "/" + request.match_info["path"]
        if path in self.files:
            return web.Response(body=self.files[path])
        body = await self.body_of(request)
        if fault := broken_rule(method, path, body):
            self.state["faults"].append(f"{method} {path}: {fault}")
            return refusal(400, 50035, "Invalid Form Body")
        call = f"{method} {path}"
        trouble = next((t for t in self.trouble if t["times"] and re.fullmatch(t["request"], call)), None)
        if trouble:
            trouble["times"] -= 1
            if not trouble.get("lands"):
                return refusal(trouble["status"], trouble.get("code", 0), trouble.get("message", "Trouble"))
        nonce = body.get("nonce") if isinstance(body, dict) and body.get("enforce_nonce") else None
        if nonce in self.nonces:
            return web.Response(body=self.nonces[nonce], content_type="application/json")
        refused = self.thread_rules(method, path, body)
        response: web.Response = refused if refused is not None else await super().rest(request)
        if path.endswith("/threads") and body and body.get("invitable") is False:
            self.backend.get_channel(int(json.loads(response.text or "")["id"])).thread_metadata.invitable = False
        if nonce and not (trouble and trouble.get("forgets")):
            self.nonces[nonce] = bytes(response.body)
        return refusal(trouble["status"], 0, "Trouble") if trouble else response

    async def body_of(self, request: web.Request) -> Any:
        if request.content_type != "multipart/form-data":
            return json.loads(await request.read() or "null")
        form = await request.post()
        for part in form.values():
            if isinstance(part, web.FileField):
                self.state["uploads"].append(part.file.read().decode())
                part.file.seek(0)
        return json.loads(str(form["payload_json"]))

    def thread_rules(self, method: str, path: str, body: Any) -> web.Response | None:
        found = re.fullmatch(r"/channels/(\d+)(.*)", path)
        if not found or method == "get":
            return None
        channel, rest = self.backend.get_channel(int(found[1])), found[2]
        if (start := re.fullmatch(r"/messages/(\d+)/threads", rest)) and int(start[1]) in self.backend.channels:
            return refusal(400, 160004, "A thread has already been created for this message")
        if channel.type == FORUM and rest == "/threads" and "message" not in body:
            return refusal(400, 50035, "A forum has only posts")
        if channel.is_thread and channel.thread_metadata.archived:
            if (method, rest) == ("post", "/messages"):
                channel.thread_metadata.archived = False
            elif method != "delete" and (body or {}).get("archived") is not False:
                return refusal(400, 50083, "Thread is archived")
        return None

    def actor(self, body: Json, *permissions: str) -> tuple[int, int]:
        user, channel = self.users[body["user"]], int(body["channel"])
        self.backend.require_permissions(self.backend.get_channel(channel).guild_id, user, channel, *permissions)
        return user, channel

    def interact(self, kind: int, user: int, channel: int, data: Json, source: int | None = None) -> Json:
        if named := [o["value"] for verb in data.get("options", []) for o in verb["options"] if o["type"] == 6]:
            member = self.guild.members[int(named[0])]
            data["resolved"] = {
                "users": {named[0]: bridge.serializers.user_payload(self.backend.get_user(int(named[0])))},
                "members": {named[0]: bridge.serializers.member_payload(self.backend, self.guild, member)},
            }
        sent: Json = super().interact(kind, user, channel, data, source)
        return sent

    def do_trouble(self, body: Json) -> Json:
        """{request (a pattern), times, status, code?, message?, lands?, forgets?}; none ends all trouble."""
        self.trouble = [*self.trouble, body] if body else []
        return {}

    def do_file(self, body: Json) -> Any:
        user, channel = self.actor(body)
        content = base64.b64decode(body["base64"])
        [file] = self.backend.store_attachments(channel, [(body["name"], content)])
        self.files[f"/files/{file['id']}"] = content
        file["url"] = f"{self.state['http']}/api/v10/files/{file['id']}"
        return {"id": str(self.backend.create_message(channel, user, "", attachments=[file]).id)}

    def do_clicks(self, body: Json) -> Json:
        """Several users press one button before the bot can take it away."""
        return {user: self.do_click(body | {"user": user}) for user in body["users"]}

    def do_edit(self, body: Json) -> Json:
        self.backend.edit_message(int(body["channel"]), int(body["message"]), {"content": body["content"]})
        return {}

    def do_react(self, body: Json) -> Json:
        user, channel = self.actor(body)
        self.backend.add_reaction(channel, int(body["message"]), body["emoji"], user)
        return {}

    def do_leave(self, body: Json) -> Json:
        self.backend.remove_member(self.guild.id, self.users[body["user"]])
        return {}


bridge.Bridge = Strict
bridge.main()
