"""A round through a real one-node Slurm on loopback. `make slurm-check` runs it, as root."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack

import psutil
import pytest

from readback.shipped import HOME
from readback.store.folder import RoundFolder
from support import readback, run_command, succeeded, table

CONFIGURATION = """\
ClusterName=check
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=only Nodes=node Default=YES State=UP
"""
ROUND = """\
texts: sentences
languages: en
systems: [talker, {name: piper, routes: whole}]
routes: segment192
timing: throughput
batch: 4
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    assert shutil.which("slurmctld"), "install slurmctld, slurmd, slurm-client and munge"
    home, ports = tmp_path / "slurm", [free_port(), free_port()]
    home.mkdir()
    (home / "slurm.conf").write_text(CONFIGURATION.format(host="localhost", home=home, ports=ports))
    (home / "munge.key").write_bytes(os.urandom(64))
    monkeypatch.setenv("SLURM_CONF", str(home / "slurm.conf"))
    # The plugin drops SLURM_CONF inside a job, where srun would then look for a server by DNS.
    (srun := home / "srun").write_text(
        f'#!/bin/sh\nSLURM_CONF={home}/slurm.conf exec {shutil.which("srun")} "$@"\n'
    )
    srun.chmod(0o755)
    monkeypatch.setenv("PATH", str(home), prepend=os.pathsep)
    files = (f"--{each}-file={home}/munge.{each}" for each in ("key", "pid", "seed"))
    munge = ["munged", "--foreground", "--force", f"--socket={home}/munge.socket", *files]
    with ExitStack() as stack:
        daemons = []
        for command in (munge, ["slurmctld", "-D"], ["slurmd", "-D", "-N", "node"]):
            daemons.append(stack.enter_context(subprocess.Popen(command)))
            stack.callback(daemons[-1].terminate)
            time.sleep(2)
        assert "idle" in succeeded(run_command(["sinfo"])).stdout
        sockets = (each for d in daemons for each in psutil.Process(d.pid).net_connections())
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
        yield


def test_slurm_gives_the_hashes_and_scores_of_a_local_run(slurm, tmp_path):
    (tmp_path / "r.yaml").write_text(ROUND)
    # The shipped profile, for a node of two cores that keeps no accounts.
    shipped = (HOME / "profiles" / "slurm" / "profile.yaml").read_text()
    own = "slurm-no-account: true\nslurm-status-command: squeue\n"
    (tmp_path / "small").mkdir()
    (tmp_path / "small" / "profile.yaml").write_text(
        shipped.replace("threads: 4", "threads: 2") + own
    )
    queued = succeeded(
        readback("run", "r.yaml", "--out", "queued", "--profile", "small", cwd=tmp_path)
    )
    succeeded(readback("run", "r.yaml", "--out", "local", cwd=tmp_path))
    jobs = succeeded(run_command(["squeue", "--states=completed", "--noheader"])).stdout
    print(queued.stdout, f"{len(jobs.splitlines())} jobs completed")
    assert len(jobs.splitlines()) > 15
    folders = [RoundFolder(tmp_path / name / "r") for name in ("queued", "local")]
    for name in ("outputs", "transcripts", "scores"):
        assert table(folders[0], name).equals(table(folders[1], name))
