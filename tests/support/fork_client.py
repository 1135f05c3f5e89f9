"""Stands in for `byline` or `python`, and has the fork server do the work. See fork_server.py.

It imports only built-in modules, so that it starts in a few milliseconds.
"""

import _signal
import _socket
import marshal
import posix
import sys

folder, _, name = sys.argv[0].rpartition("/")
if name != "byline" and sys.argv[1:3] != ["-P", "-m"]:
    posix.execv(sys.executable, [sys.executable, *sys.argv[1:]])

server = _socket.socket(_socket.AF_UNIX)
server.connect(f"{folder}/socket")
environment = {key.decode(): value.decode() for key, value in posix.environ.items()}
request = marshal.dumps((sys.argv, environment, posix.getcwd(), posix.getpid()))
streams = b"".join(number.to_bytes(4, sys.byteorder) for number in range(3))
server.sendmsg([len(request).to_bytes(8)], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
server.sendall(request)
for number in (_signal.SIGINT, _signal.SIGTERM):
    _signal.signal(number, lambda number, _: server.sendall(bytes([number])))
posix._exit(int(server.recv(8) or 1) % 256)
