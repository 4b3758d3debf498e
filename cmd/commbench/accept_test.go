package main

import (
	"strings"
	"testing"

	"commbench/cmd/commbench/testbed"
	"commbench/harness/fabric/fabrictest"
)

// Four hosts are enough to tell a host from a link, and a quick run measures all their pairs.
const (
	acceptFour = "commbench accept --hosts node[01-04] --timeout 5s --format json -o run.jsonl"
	acceptSix  = "commbench accept --hosts node[01-06] --timeout 5s --format json -o run.jsonl"
)

// surveyRecord is in the result file once an acceptance has begun to measure pairs.
const surveyRecord = `"survey"`

func TestAcceptAHealthyCluster(t *testing.T) {
	const allAreSlow = "below-expected:?node01,node02,node03,node04"
	lab := testbed.NewLab(t, "4 100mbit")
	run := lab.Run(0, acceptFour)
	run.HasNoFailures()
	run.Says(`"verdict": "pass"`, `"good_hosts": "node[01-04]"`, "could have missed a packet loss")

	// The saved result is judged again under limits.
	lab.Run(0, "commbench report run.jsonl --baseline run.jsonl")
	lab.Run(1, "commbench report run.jsonl --format json --min-bandwidth 100MB/s").HasFailures(allAreSlow)
	spec := lab.Write("spec.yaml", "max_latency: 1us\n")
	lab.Run(1, "commbench report run.jsonl --format junit --spec", spec).Says(`failures="1"`)
	badSpec := lab.Write("bad.yaml", "mtu: 1500\nlatency: 1us\n")
	lab.Run(2, "commbench report run.jsonl --spec", badSpec).Says("line 2")

	// A result without routes takes its cables from the topology.
	topology, routes := fabrictest.Files(t, fabrictest.Shape{Leaves: 3, Spines: 2, HostsPerLeaf: 4, Narrow: "leaf2:6"})
	narrow := lab.Run(1, "commbench report run.jsonl --format json --topology", topology)
	narrow.HasFailures("link-errors:")
	expectCables(t, narrow, "leaf2 port 6 - spine1 port 4")
	lab.Run(2, "commbench accept --hosts node[01-04] --routes", routes).Says("ibnetdiscover")

	// Half of the result blames no host, and clears none.
	saved := lab.Read("run.jsonl")
	lab.Write("cut.jsonl", saved[:len(saved)/2])
	half := lab.Run(3, "commbench report cut.jsonl --format json")
	half.HasNoFailures()
	half.Says(`"verdict": "incomplete"`, `"good_hosts": ""`)

	lab.Run(0, "mpiexec.openmpi -H node01,node02,node03 -n 3 commbench accept --quick").Says("Verdict: PASS")

	// Only the baseline can show that every link has lost half of its speed.
	lab.Do("up 4 50mbit")
	hostFile := lab.Write("hosts", "# rack 1\r\nNODE[01-03] slots=4\r\nnode04:2\r\n")
	slower := lab.Run(1, "commbench accept --quick --baseline run.jsonl --format json --hostfile", hostFile)
	slower.HasFailures(allAreSlow, strings.Replace(allAreSlow, "below-expected", "degraded", 1))
}

// The scorecard plants each of these faults by itself, and so do the tests on the simulated fabric.
func TestAcceptFindsFaults(t *testing.T) {
	cases := []struct {
		name             string
		faults, failures []string
		phrase           string
	}{
		{
			name:     "one direction slow, and some loss",
			faults:   []string{"slow-tx node02 80mbit", "lose node05 20"},
			failures: []string{"packet-loss:node05", "slow-host:node02"},
			phrase:   "It receives normally",
		},
		{
			name:     "an MTU black hole",
			faults:   []string{"mtu node03 1000"},
			failures: []string{"mtu:node03"},
			phrase:   "the largest message that passes is 9",
		},
		{
			name:     "a dead host, and a slow one",
			faults:   []string{"kill node01", "slow node06 70mbit"},
			failures: []string{"slow-host:node06", "unreachable:node01"},
			phrase:   `"bad_hosts": "node[01,06]"`,
		},
		{
			name:     "faults that interrupt the survey",
			faults:   []string{"lose node03 300", "slow node02 1mbit"},
			failures: []string{"packet-loss:node03", "slow-host:node02"},
			phrase:   "4 passed, 2 failed",
		},
		{
			name:     "a host too slow for first contact",
			faults:   []string{"slow-rx node06 100kbit"},
			failures: []string{"slow-host:node06"},
			phrase:   "5 passed, 1 failed",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			lab := testbed.NewLab(t, "6 100mbit")
			for _, fault := range c.faults {
				lab.Do(fault)
			}
			run := lab.Run(1, acceptSix+" --quick")
			run.HasFailures(c.failures...)
			run.Says(c.phrase)
			run.LeftNoProcess()
		})
	}
}

func TestAcceptUnderALauncherFindsACut(t *testing.T) {
	lab := testbed.NewLab(t, "4 100mbit")
	lab.Do("cut node03 node04")
	run := lab.Run(1, "mpiexec.openmpi -H node01,node02,node03,node04 commbench accept --format json")
	run.HasFailures("unreachable:?node03,node04")

	// Rank 0 cannot learn the name of a host that it cannot reach.
	run = lab.Run(1, "mpiexec.openmpi -H node03,node01,node04 commbench accept")
	run.Says("No host was judged", "rank 0 on node03 got no answer from rank 2")
}

func TestAcceptASlowUplink(t *testing.T) {
	lab := testbed.NewLab(t, "6 100mbit")
	lab.Do("leaves 3 200mbit")
	lab.Do("uplink leaf2 100mbit")
	topology := lab.Write("topology.conf", lab.Do("topology"))
	run := lab.Run(1, acceptSix+" --quick --topology", topology)
	run.HasFailures("slow-link:?node03,node04")
	run.Says("leaf2")
}

func TestAHostThatGivesSignsOfLifeIsNotDead(t *testing.T) {
	// This launcher refuses the roll call on node02, which is healthy. A real one may, while it clears up a lost job.
	const busyLauncher = `#!/bin/sh
case $* in *commbench-here*) grep -q node02 "$4" && exit 1 ;; esac
exec mpiexec.openmpi "$@"
`
	lab := testbed.NewLab(t, "3")
	launcher := lab.Write("mpiexec", busyLauncher)
	run := lab.Start("commbench barrier --hosts node[01-03] --duration 1m --timeout 4s -o run.jsonl --mpi openmpi",
		"--launcher", launcher)
	run.WaitForText("run.jsonl", `"start"`)
	lab.Do("cut head node03")
	run.Wait(3).Says("node03 is unreachable")
}

func TestAcceptTwoHosts(t *testing.T) {
	lab := testbed.NewLab(t, "2 100mbit")
	lab.Do("slow-tx node02 50mbit")
	run := lab.Run(1, "commbench accept --quick --hosts node01,node02 --format json")
	run.HasFailures("slow-link:?node01,node02")
	run.Says("cannot tell which")
}

func TestAcceptNamesAHostThatDisagreesAndOneThatSpoilsData(t *testing.T) {
	lab := testbed.NewLab(t, "4 100mbit")
	lab.OnHost("node02", "ip link set eth0 mtu 1400")
	lab.OnHost("node02", "ip link add name spare up type veth peer name end; ip link set end up")
	run := lab.Run(1, acceptFour+" --quick --env TAMPER_FLIP=700 --env TAMPER_HOST=node04 --env", lab.Tamper("openmpi"))
	run.HasFailures("corruption:node04", "mismatch:node02")
	run.Says("1400 on node02", "port spare of node02")
}

func TestAcceptLimitsCongestionBySpec(t *testing.T) {
	lab := testbed.NewLab(t, "8 100mbit 40k")
	run := lab.Run(0, "commbench accept --quick --hosts node[01-08] --format json -o run.jsonl")
	run.HasNoFailures()
	run.Says(`"kind": "congestion"`)

	spec := lab.Write("spec.yaml", "max_load_stalls: 0%\n")
	lab.Run(1, "commbench report run.jsonl --format json --spec", spec).HasFailures("congestion:")
}

func TestStallsCountWithoutACounter(t *testing.T) {
	const stalling = " --quick --env TAMPER_STALL=200:50 --env TAMPER_HOST=node02 --env"
	lab := testbed.NewLab(t, "4 100mbit")
	run := lab.Run(1, acceptFour+stalling, lab.Tamper("openmpi"))
	run.HasFailures("stall:node02")
}

func TestAGrossFaultThatBeginsMidRun(t *testing.T) {
	lab := testbed.NewLab(t, "4 100mbit")
	run := lab.Start(acceptFour + " --quick")
	run.WaitForText("run.jsonl", surveyRecord)
	lab.Do("lose node03 2500")
	run.Wait(1)
	run.HasFailures("packet-loss:node03")
	run.Says("3 passed, 1 failed")
	run.LeftNoProcess()
}

func TestOneAddressOnEveryHost(t *testing.T) {
	const (
		accept = "commbench accept --quick --hosts node[01-04] --format json"
		cure   = "OMPI_MCA_btl_tcp_if_exclude=lo,docker0"
	)
	lab := testbed.NewLab(t, "4 100mbit")
	for _, host := range []string{"node01", "node02", "node03", "node04"} {
		lab.OnHost(host, "ip link add name docker0 up type veth peer name end; ip link set end up")
		lab.OnHost(host, "ip address add 172.17.0.1/16 dev docker0")
	}
	run := lab.Run(1, accept)
	run.Says("172.17.0.1", cure)
	if findings := run.Findings(); len(findings) != 1 {
		t.Errorf("got %d findings, want only the one about the address\n%s", len(findings), run)
	}
	lab.Run(3, "commbench pingpong --hosts node01,node02 --timeout 3s").Says("172.17.0.1", cure)

	// With the cure the address is harmless, and must not be blamed for something else.
	lab.Do("cut node01 node03")
	cured := lab.Run(1, accept+" --env "+cure)
	cured.HasFailures("unreachable:?node01,node03")
	cured.Says(`"good_hosts": "node[02,04]"`)
	cured.LeftNoProcess()
}
