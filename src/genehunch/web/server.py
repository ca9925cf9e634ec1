"""Runs the page on the loopback interface."""

import signal
import socket

import uvicorn
from starlette.types import ASGIApp

from genehunch.errors import InputError

HOST, PORT = "127.0.0.1", 8765


def listen(port: int | None) -> socket.socket:
    """A listening socket. Without a port, the usual one or else any."""
    try:
        listener = socket.create_server((HOST, PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return listen(0)
        raise InputError(f"Cannot use port {port}: {error}. Leave `port=` out.") from error
    # asyncio does not do this for a socket made here, and small answers would each wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """What to open in a browser."""
    return f"http://{HOST}:{listener.getsockname()[1]}"


def make_server(app: ASGIApp) -> uvicorn.Server:
    """A server that logs no requests, since they say what a patient may have."""
    settings = uvicorn.Config(
        app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=3
    )
    return uvicorn.Server(settings)


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until interrupted. Closing the terminal also ends it in good order."""
    server = make_server(app)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, server.handle_exit)
    server.run([listener])
