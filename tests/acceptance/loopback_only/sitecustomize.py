"""Refuse and record every name or address that is not loopback.

Python imports this file at the start of each process that has its folder on PYTHONPATH.
"""

import json
import os
import sys
from ipaddress import ip_address

LOG = os.environ["LOOPBACK_ONLY_LOG"]
LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}
WITH_ADDRESS = {"socket.connect", "socket.sendto", "socket.sendmsg", "socket.getnameinfo"}


def record(kind, value):
    with open(LOG, "a", encoding="utf-8") as log:  # noqa: PTH123
        log.write(json.dumps([kind, value], default=os.fsdecode) + "\n")


def is_loopback(host):
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def refuse_outside_hosts(event, arguments):
    host = None
    if event == "subprocess.Popen":
        record("started", arguments[1])
    elif event in LOOKUPS:
        host = arguments[0]
    elif event in WITH_ADDRESS and isinstance(arguments[-1], tuple):
        host = arguments[-1][0]
    if host is not None and not is_loopback(os.fsdecode(host)):
        record("refused", host)
        raise PermissionError(f"{host} is not loopback")


sys.addaudithook(refuse_outside_hosts)
try:
    # This only raises the event, and looks nothing up.
    sys.audit("socket.getaddrinfo", "self-check.invalid")
except PermissionError:
    record("guarded", sys.orig_argv)
    # tldextract gets its default of downloading only once the hook is known to refuse it.
    os.environ.pop("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", None)
