"""Run `treecore`, printing what a test cannot see from outside. Nothing can leave loopback."""

import os
import runpy
import sys
import weakref

from treecore.work import study

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def audit(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[1][0] if event in ("socket.connect", "socket.sendto") else arguments[0]
        if host not in LOOPBACK:
            print("OUTSIDE", host, flush=True)
            raise OSError("not sent")
    elif event == "socket.bind":
        print("LISTENING", arguments[1][0], flush=True)
    elif event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        print("WROTE", arguments[0], flush=True)


def watch_tables(read_table=study.read_table):
    def read(*arguments, **named):
        table = read_table(*arguments, **named)
        column = table.frame.columns[0]
        if column == "fault":
            raise RuntimeError("a planted fault")
        print("READ", column, flush=True)
        weakref.finalize(table.frame, print, "FREED", column, flush=True)
        return table

    study.read_table = read


sys.dont_write_bytecode = True
sys.addaudithook(audit)
watch_tables()
runpy.run_module("treecore", run_name="__main__")
