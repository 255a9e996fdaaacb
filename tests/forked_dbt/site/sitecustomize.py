"""Python imports this as it starts. If it was started to run dbt, it has the server's fork do that instead."""

import gc
import os
import sys

FOLDER = "FORKED_DBT_SERVER"
MODULES = ("moonmart.transform.dbt_process", "dbt.cli.main", "sqlfluff")


def address_in(folder):
    """A process with other mounts or another network looks for another socket, and finds none."""
    namespaces = (os.stat(f"/proc/self/ns/{kind}").st_ino for kind in ("mnt", "net"))
    return os.path.join(folder, "-".join(map(str, [*namespaces, os.stat(sys.prefix).st_ino])))


def hand_over(address, module, arguments):
    import json
    import socket

    job = {"module": module, "arguments": arguments, "path": sys.path, "folder": os.getcwd(), "env": dict(os.environ)}
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [b"."], [0, 1, 2])
        connection.sendall(json.dumps(job).encode() + b"\n")
        os._exit(int(connection.makefile().read() or 1))


gc.set_threshold(100_000)  # Imports make many objects and no garbage, and most processes of the tests do little else.

if __name__ == "sitecustomize" and FOLDER in os.environ and os.path.exists(address := address_in(os.environ[FOLDER])):
    match sys.orig_argv[1:]:
        case ["-P", "-m", module, *arguments] if module in MODULES:
            hand_over(address, module, arguments)
        case [script, *arguments] if script == os.path.join(sys.prefix, "bin", "dbt"):
            hand_over(address, "dbt", arguments)
