"""One Trino, or a coordinator and MOONMART_TEST_TRINO_WORKERS workers. Its file metastore is for tests only."""

import json
import os
import time
import urllib.request
from contextlib import ExitStack, contextmanager

from tests.engines.live.servers import INSTALLED, Server, free_port, running, wait_until
from tests.support import write

HOME = INSTALLED / "trino/opt/trino-server"
WORKERS = int(os.environ.get("MOONMART_TEST_TRINO_WORKERS", "0"))
# Short queries on few cores: no optimising compiler, and no parallel collector.
JAVA = ["java", "-Xmx2G", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=400M", "-XX:+UseSerialGC", "-Xmn600M"]
# Each time that the heap or the space for classes had to grow, the whole heap would be collected first.
JAVA += ["-Xms2G", "-XX:MetaspaceSize=1G"]
JAVA += ["-Djdk.attach.allowAttachSelf=true", "-Dfile.encoding=UTF-8", "-Duser.timezone=Pacific/Auckland"]
JAVA += ["-XX:-UsePerfData", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"]


def _properties(path, values):
    return write(path, "".join(f"{name}={value}\n" for name, value in values.items()))


def _node(folder, name, port, coordinator_port):
    home, is_coordinator = folder / name, port == coordinator_port
    (home / "plugin").mkdir(parents=True)
    for plugin in ("hive", "iceberg"):
        (home / "plugin" / plugin).symlink_to(HOME / "plugin" / plugin)
    _properties(
        home / "etc/catalog/iceberg.properties",
        {
            "connector.name": "iceberg",
            "iceberg.catalog.type": "TESTING_FILE_METASTORE",
            "hive.metastore.catalog.dir": (folder / "iceberg").as_uri(),
            "iceberg.extended-statistics.enabled": "false",
            "iceberg.table-statistics-enabled": "false",
        },
    )
    _properties(
        home / "etc/catalog/hive.properties",
        {
            "connector.name": "hive",
            "hive.metastore": "file",
            "hive.metastore.catalog.dir": (folder / "hive").as_uri(),
        },
    )
    config = {
        "coordinator": str(is_coordinator).lower(),
        "node.environment": "test",
        "node.id": name,
        "node.bind-ip": "127.0.0.1",
        "node.internal-address": "127.0.0.1",
        "http-server.http.port": port,
        "http-server.log.enabled": "false",
        "discovery.uri": f"http://127.0.0.1:{coordinator_port}",
        # Each task costs more to set up and to report on than these tables cost to read.
        "task.concurrency": 1,
        "task.info-update-interval": "10s",
        "query.max-hash-partition-count": 1,
        "query.min-hash-partition-count": 1,
        "enable-dynamic-filtering": "false",
        "distributed-sort": "false",
        "redistribute-writes": "false",
        "scale-writers": "false",
        "task.scale-writers.enabled": "false",
        "task.max-writer-count": 1,
        "optimizer.optimize-hash-generation": "false",
        "optimizer.join-reordering-strategy": "ELIMINATE_CROSS_JOINS",
        "task.per-operator-cpu-timer-enabled": "false",
        "task.cpu-timer-enabled": "false",
        "task.status-refresh-max-wait": "10s",
        "exchange.max-response-size": "1MB",
        "query-results.compression-enabled": "false",
        # Five times a second, the server looks at every task that it remembers.
        "task.info.max-age": "10s",
    }
    if is_coordinator:
        config |= {
            "node-scheduler.include-coordinator": str(not WORKERS).lower(),
            "query.max-history": 20,
            "query.min-expire-age": "20s",
        }
        rules = {"security.config-file": folder / "rules.json", "security.refresh-period": "1s"}
        _properties(home / "etc/access-control.properties", {"access-control.name": "file"} | rules)
    config_file = _properties(home / "etc/config.properties", config)
    command = [*JAVA, f"-Dconfig={config_file}", "-cp", HOME / "lib/*", "io.trino.server.TrinoServer"]
    return running(command, folder / f"{name}.log", cwd=home)


def _workers(port):
    request = urllib.request.Request(f"http://127.0.0.1:{port}/v1/node", headers={"X-Trino-User": "boss"})
    return len(json.load(urllib.request.urlopen(request, timeout=5)))


@contextmanager
def start(folder):
    everything = [{"user": "boss", "allow": ["read", "write"]}]
    rules = write(folder / "rules.json", json.dumps({"system_information": everything}))
    port = free_port()
    with ExitStack() as nodes:
        ports = {"coordinator": port} | {f"worker-{number}": free_port() for number in range(WORKERS)}
        processes = {name: nodes.enter_context(_node(folder, name, own, port)) for name, own in ports.items()}
        for name, process in processes.items():
            log = folder / f"{name}.log"
            wait_until(lambda log=log: "SERVER STARTED" in log.read_text(errors="replace"), process, log)
        if WORKERS:
            wait_until(lambda: _workers(port) == WORKERS, processes["coordinator"], folder / "coordinator.log")
        time.sleep(6)  # The scheduler learns of nodes, even of its own, only every five seconds.
        settings = {"engine": "trino", "host": "127.0.0.1", "port": port, "http_scheme": "http", "admin_user": "boss"}
        yield Server(
            settings | {"staging_location": (folder / "staging").as_uri(), "rules_file": str(rules)}, has_roles=True
        )
