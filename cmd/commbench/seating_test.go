package main

import (
	"strings"
	"testing"
	"time"

	"commbench/cmd/commbench/testbed"
	"commbench/harness/launch"
	"commbench/harness/plan"
	"commbench/harness/wire"
)

// The guest's virtual adapters are on no NUMA node, so these commands put a made-up one in their place.
const onlyAPortOnNode3 = `mount -t tmpfs none /sys/class/infiniband && mount -t tmpfs none /sys/class/net &&
	cd /sys/class/net && mkdir -p eth1/device && echo up >eth1/operstate && echo 3 >eth1/device/numa_node`

// The guest has two sockets, each with two NUMA nodes of two cores.
func TestSeatsOnALargeHost(t *testing.T) {
	t.Setenv("RDMALAB_NODES", "2")
	lab := testbed.NewRDMALab(t, "1 1")
	env := []string{"LD_PRELOAD=" + lab.Compile("gcc", testdata+"affinity.c", "-shared", "-fPIC"), "STARTS=/tmp/starts"}
	ranksStartedOn := func(want ...string) {
		t.Helper()
		if got := lab.Do("node01 sort /tmp/starts && rm /tmp/starts"); got != strings.Join(want, "\n")+"\n" {
			t.Errorf("the ranks started on\n%swant %q", got, want)
		}
	}
	pingpong := "commbench pingpong --mpi mpich --hosts node01 --sizes 8 --reps 1 --timeout 120s --env " +
		strings.Join(env, " --env ")

	run := lab.Run(0, pingpong+" -o run.jsonl")
	ranksStartedOn("0: 0 1", "1: 0 1", "2: 2 3", "3: 4 5")
	run.Says("node01: cores 0-1 of NUMA node 0, core 2 of NUMA node 1, core 4 of NUMA node 2")
	run.Says("core 0 of NUMA node 0 and core 4 of NUMA node 2 (across sockets)")
	lab.Run(0, "commbench report run.jsonl --format csv").HasRows("locality,distance",
		"intra-node,same cache", "intra-node,same socket", "intra-node,across sockets")

	// The user's binding stands, and there is then one pair.
	run = lab.Run(0, pingpong, "--launcher-args", "-bind-to user:7,3")
	ranksStartedOn("0: 7", "1: 3")
	run.Says("by the launcher", "NUMA node 1 (across sockets)")

	// These ranks are told what those of several hosts are told. They get no step, and end.
	lab.Do("node01 " + onlyAPortOnNode3)
	config := wire.Config{Library: "libmpich.so.12", Env: env, Timeout: 2 * time.Minute, Bind: true}
	config.Seating = plan.Seating{NearPorts: true}
	ranks := strings.Join([]string{testbed.Binary(), launch.RankCommand, config.Encode()}, " ")
	lab.Do("node01 echo null | timeout 100 mpiexec.mpich -n 3 " + ranks)
	ranksStartedOn("0: 6 7", "1: 6 7", "2: 0 1")
}
