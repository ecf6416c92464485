"""Listening, and what every request passes through first."""

import gc
import ipaddress
import os
import socket
import sys
import threading
from collections.abc import Set

import uvicorn
from fastapi import FastAPI
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kikiwake._base.errors import InputError, warn
from kikiwake._web.jobs import Jobs
from kikiwake._web.problems import as_response, refusal

MAX_CONNECTIONS = 512
_SECONDS_TO_STOP = 1.5
_INTERRUPTED = 130
# A thread waits this long each time that it wants the GIL back from a busy one, and a small job
# wants it back hundreds of times. Python's default is 5 ms.
_SWITCH_SECONDS = 0.0005
_LOOPBACK_NAMES = {"localhost", "127.0.0.1", "[::1]"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


class _Guard:
    """Keeps other sites out, and tells browsers what our pages may do."""

    def __init__(self, app: ASGIApp, hosts: Set[str] | None) -> None:
        self._app, self._hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app, headers = self._app, Headers(scope=scope)
        if not self._is_our_host(headers):
            cause = "The Host header must name this machine: localhost."
            app = as_response(refusal("wrong_host", cause))
        elif scope["method"] not in ("GET", "HEAD") and _is_from_another_site(headers):
            app = as_response(refusal("other_site", "Another site's page cannot post here."))
        await app(scope, receive, send_with_headers)

    def _is_our_host(self, headers: Headers) -> bool:
        """Another site can point its own name at 127.0.0.1; the Host header gives that away."""
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        return self._hosts is None or (name if port.isdecimal() else host) in self._hosts


def _is_from_another_site(headers: Headers) -> bool:
    """Browsers send Sec-Fetch-Site, or over plain http only Origin. Programs send neither."""
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


class _Uvicorn(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, jobs: Jobs) -> None:
        super().__init__(config)
        self._jobs = jobs

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Uvicorn would wait for every request, and Python for every thread."""
        self._jobs.stop_all()
        # This is for a job that is between checkpoints, or a client that is slow to send or read.
        last_resort = threading.Timer(_SECONDS_TO_STOP, os._exit, [_INTERRUPTED])
        last_resort.daemon = True
        last_resort.start()
        await super().shutdown(sockets)


class Server:
    """Takes its port when it is made, so that a busy one is reported before lists are loaded."""

    def __init__(self, host: str, port: int) -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except (OSError, UnicodeError) as error:
            raise InputError(
                f"Cannot listen on {host} port {port}: {error}. Choose another --port or --host."
            ) from error
        # Inherited by each connection. Without it a reply's two writes wait 40 ms for an ACK.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port, *_ = self._socket.getsockname()
        name = f"[{address}]" if ":" in address else address
        self.url = f"http://{name}:{port}/"
        self._hosts: set[str] | None = {*_LOOPBACK_NAMES, name, host.lower()}
        if not ipaddress.ip_address(address).is_loopback:
            self._hosts = None
            warn(f"Anyone who can reach {name} can search these lists. There is no password.")

    def run(self, app: FastAPI) -> None:
        """Serve until Ctrl-C, which ends the whole process."""
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.freeze()  # A collection holds the GIL, and need not go over what is loaded for good.
        config = uvicorn.Config(
            _Guard(app, self._hosts),
            log_level="warning",
            lifespan="off",
            ws="none",
            limit_concurrency=MAX_CONNECTIONS,
        )
        _Uvicorn(config, app.state.jobs).run([self._socket])
