import json
import os
import shutil
import subprocess

import pytest
from runs import EXACT, PROGRAM, record, same_run

ADDRESSES = ["192.0.2.1", "192.0.2.2"]

# In place of ssh: Open MPI calls it with a host and a command.
AGENT = """#!/bin/sh
host=$1
shift
exec ip netns exec "{prefix}$host" unshare --uts sh -c "hostname second; $*"
"""


@pytest.fixture
def hosts():
    """Two network namespaces with a wire between them. Gives the prefix of their names."""
    prefix = f"weft-{os.getpid()}-"
    names = [prefix + address for address in ADDRESSES]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", names[0]]).returncode != 0:
        pytest.skip("this user cannot make network namespaces")
    try:
        commands = [f"netns add {names[1]}",
                    f"-n {names[0]} link add wire type veth peer name wire netns {names[1]}"]
        for name, address in zip(names, ADDRESSES):
            commands += [f"-n {name} address add {address}/24 dev wire",
                         f"-n {name} link set wire up", f"-n {name} link set lo up"]
        for command in commands:
            subprocess.run(["ip", *command.split()], check=True)
        yield prefix
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name])


@pytest.mark.slow
@pytest.mark.parametrize("mode", [EXACT, []], ids=["reproducible", "default"])
def test_a_run_over_tcp_matches_one_in_shared_memory(weft, root, hosts, tmp_path, mode):
    (tmp_path / "agent").write_text(AGENT.format(prefix=hosts))
    (tmp_path / "agent").chmod(0o755)
    words = ["run", root / "configs/stack.toml", *mode, "--set", "time.duration=0.2", "-o"]
    first = ["ip", "netns", "exec", hosts + ADDRESSES[0]]
    subprocess.run(
        [*first, "mpirun", "--host", ",".join(ADDRESSES), "--bind-to", "none",
         "--mca", "plm_rsh_agent", tmp_path / "agent", "--mca", "pml", "ob1",
         "--mca", "btl", "tcp,self", PROGRAM, *words, tmp_path / "tcp", "-q"],
        check=True, timeout=600)
    weft(*words, tmp_path / "shared", ranks=2)
    assert same_run(tmp_path / "tcp", tmp_path / "shared")
    wire = json.loads(subprocess.check_output([*first, "ip", "-j", "-s", "link", "show", "wire"]))
    sent = record(tmp_path / "tcp")["per_rank"][0]["bytes_sent"]
    assert wire[0]["stats64"]["tx"]["bytes"] > sent > 1e6
