"""A script: inside an empty network, joins one loopback port to the gateway's socket. Usage: PORT SOCKET COMMAND..."""

import contextlib
import os
import socket
import sys
import threading


def pump(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while piece := source.recv(65_536):
            sink.sendall(piece)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def join(inside: socket.socket, path: str) -> None:
    with inside, socket.socket(socket.AF_UNIX) as outside, contextlib.suppress(OSError):
        inside.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        outside.connect(path)
        threading.Thread(target=pump, args=(inside, outside), daemon=True).start()
        pump(outside, inside)


if __name__ == "__main__":
    server = socket.create_server(("127.0.0.1", int(sys.argv[1])))
    if os.fork():
        os.execvp(sys.argv[3], sys.argv[3:])
    os.closerange(0, server.fileno())
    os.closerange(server.fileno() + 1, 1024)
    while True:  # until the sandbox ends, with the command
        threading.Thread(target=join, args=(server.accept()[0], sys.argv[2]), daemon=True).start()
