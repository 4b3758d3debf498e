package main

import (
	"testing"

	"commbench/cmd/commbench/testbed"
)

// Each kind of library is steered by settings of its own. Without them, some would never use the second rail.
func TestASlowRailIsNamedOnEveryKindOfLibrary(t *testing.T) {
	for name, mpi := range map[string]func(*testing.T) string{
		"Open MPI's TCP": func(*testing.T) string { return "openmpi" },
		"MPICH's TCP":    func(t *testing.T) string { return testbed.NeedCached(t, "sock") },
	} {
		t.Run(name, func(t *testing.T) {
			lab := testbed.NewLab(t, "3 100mbit")
			lab.Do("rails 2 100mbit")
			lab.Do("slow-rail node03 1 50mbit")
			run := lab.Run(1, "commbench accept --quick --hosts node[01-03] --format json -o run.jsonl --mpi", mpi(t))
			run.HasFailures("slow-host:node03")
			run.Says(`"port": "eth1"`, `"good_hosts": "node[01-02]"`)
			lab.Run(1, "commbench report run.jsonl").Says("with only port eth1 in use, node03")
		})
	}
}

// These libraries spin, so two hosts are all that two cores can run.
func TestOtherLibrariesAreKeptToEachRail(t *testing.T) {
	for name, mpi := range map[string]func(*testing.T) string{
		"nemesis":   func(t *testing.T) string { return testbed.NeedCached(t, "nemesis") },
		"UCX":       func(*testing.T) string { return "mpich" },
		"libfabric": func(t *testing.T) string { return testbed.NeedCached(t, "intel") },
	} {
		t.Run(name, func(t *testing.T) {
			lab := testbed.NewLab(t, "2 100mbit")
			lab.Do("rails 2 100mbit")
			lab.Do("slow-rail node02 1 50mbit")
			lab.Shell(0, "commbench accept --quick --hosts node[01-02] -o run.jsonl --mpi "+mpi(t)+" || true").
				DoesNotSay("could not be kept to it", "carried nothing", "could not start")
			lab.Shell(0, "grep -q '\"rail\":\"eth1\".*\"eth1/tx_bytes\"' run.jsonl")
		})
	}
}

// The emulated hosts are slow to start, so one lab serves all the checks. Their speed is too unsteady for a test to
// forbid further findings. The scorecard does that, and has more faults.
func TestRealVerbs(t *testing.T) {
	const pingpong = "commbench pingpong --hosts node[01-02] --sizes 64K --timeout 60s"
	const accept = "commbench accept --quick --mpi openmpi --hosts node[01-03] --timeout 60s --format json"
	lab := testbed.NewRDMALab(t, "3 2")

	overVerbs := lab.Run(0, pingpong, "--mpi", "mpich")
	overVerbs.Says("over RoCE (rxe")
	overVerbs.DoesNotSay("fallen back")

	lab.Do("unplug node02 2")
	deadRail := lab.Run(1, accept)
	deadRail.Says(`"port": "rxe2:1"`, "active on node[01,03], down on node02")
	deadRail.DoesNotSay("could not be kept to it", "fallen back")

	lab.Do("heal node02")
	for _, host := range []string{"node01", "node02", "node03"} {
		lab.Do("no-verbs " + host)
	}
	lab.Run(1, accept).Says("has fallen back to TCP", "RoCE port rxe1:1 is active")
}
