"""Run the web server. Without a cluster, the same process also does the queued work."""

import os
import signal
import socket
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace

import uvicorn

from application import accounts
from application.maintenance import is_embedded
from byline.errors import BylineError
from interfaces.web import JOB_FUNCTION
from interfaces.web.app import create_app
from interfaces.web.site import LOOPBACK, checked_url, host_in
from workers.context import Context
from workers.runtime.loop import drive_in_background

_LOOPBACK_FOR_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(
    context: Context, host: str, port: int, url: str | None, say: Callable[[str], None]
) -> None:
    url, context = url and checked_url(url), replace(context, job_function=JOB_FUNCTION)
    local = host in LOOPBACK and (not url or host_in(url) in LOOPBACK)
    with _listen(host, port) as listener:
        name = _LOOPBACK_FOR_WILDCARD.get(host, host)
        url = url or f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
        app = create_app(context, url)
        say(f"Byline is at {url}. Ctrl-C stops it.")
        if host not in LOOPBACK and not url.startswith("https:"):
            say("Others can reach it unencrypted. Put it behind HTTPS, and give that as --url.")
        _tell_how_to_sign_in(context, url, say, local=local)
        # There is no access log, since the address of a private link is its secret.
        config = uvicorn.Config(
            app,
            log_config=None,
            log_level="warning",
            access_log=False,
            server_header=False,
            # With no proxy in front, X-Forwarded-For would let a visitor choose their address.
            proxy_headers=not local,
            ws="none",
            timeout_graceful_shutdown=5,
        )
        # Uvicorn raises the signal again when it has stopped, and the workers must stop too.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with (
            suppress(KeyboardInterrupt),
            nullcontext() if context.has_cluster else drive_in_background(context),
        ):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        advice = "Choose another --port or --host."
        raise BylineError(f"Cannot serve on {host}, port {port}: {reason}. {advice}") from None
    # Connections inherit this. Without it, each reply on one waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _tell_how_to_sign_in(
    context: Context, url: str, say: Callable[[str], None], *, local: bool
) -> None:
    """Print a sign-in link only for a local server, since a service's output goes to a log."""
    staff = accounts.list_accounts(context)
    if any(each.has_password for each in staff.values()):
        return
    if not (local and is_embedded(context)):
        say("Nobody can sign in yet. Run `byline staff add NAME --role administrator`.")
        return
    names = sorted(staff, key=lambda name: not staff[name].access.is_administrator)
    name = next(iter(names), None) or accounts.add_account(context, accounts.login_name(), None)
    link = accounts.sign_in_link(context, name, url)
    say(f"Sign in with this link, which works once, within an hour:\n\n  {link}\n")
