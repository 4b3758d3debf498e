package main

import (
	"strings"
	"testing"

	"commbench/cmd/commbench/testbed"
)

const acceptSix = "commbench accept --hosts node[01-06] --timeout 5s --format json -o run.jsonl"

// surveyRecord is in the result file once an acceptance has begun to measure pairs.
const surveyRecord = `"survey"`

func TestAcceptAHealthyCluster(t *testing.T) {
	const allAreSlow = "below-expected:?node01,node02,node03,node04,node05,node06"
	lab := testbed.NewLab(t, "6 100mbit")
	run := lab.Run(0, acceptSix)
	run.HasNoFailures()
	run.Says(`"verdict": "pass"`, `"good_hosts": "node[01-06]"`, "could have missed a packet loss")

	// The saved result is judged again under limits.
	lab.Run(0, "commbench report run.jsonl --baseline run.jsonl")
	lab.Run(1, "commbench report run.jsonl --format json --min-bandwidth 100MB/s").HasFailures(allAreSlow)
	spec := lab.Write("spec.yaml", "max_latency: 1us\n")
	lab.Run(1, "commbench report run.jsonl --format junit --spec", spec).Says(`failures="1"`)
	badSpec := lab.Write("bad.yaml", "mtu: 1500\nlatency: 1us\n")
	lab.Run(2, "commbench report run.jsonl --spec", badSpec).Says("line 2")

	// Half of the result blames no host, and clears none.
	saved := lab.Read("run.jsonl")
	lab.Write("cut.jsonl", saved[:len(saved)/2])
	half := lab.Run(3, "commbench report cut.jsonl --format json")
	half.HasNoFailures()
	half.Says(`"verdict": "incomplete"`, `"good_hosts": ""`)

	lab.Run(0, "mpiexec.openmpi -H node01,node02,node03 -n 3 commbench accept --quick").Says("Verdict: PASS")

	// Only the baseline can show that every link has lost half of its speed.
	lab.Do("up 6 50mbit")
	hostFile := lab.Write("hosts", "# rack 1\r\nNODE[01-05] slots=4\r\nnode06:2\r\n")
	slower := lab.Run(1, "commbench accept --quick --baseline run.jsonl --format json --hostfile", hostFile)
	slower.HasFailures(allAreSlow, strings.Replace(allAreSlow, "below-expected", "degraded", 1))
}

func TestAcceptFindsFaults(t *testing.T) {
	cases := []struct {
		name             string
		faults, failures []string
		phrase, flags    string
	}{
		{
			name:     "two at once",
			faults:   []string{"slow-tx node02 80mbit", "lose node05 10"},
			failures: []string{"packet-loss:node05", "slow-host:node02"},
			phrase:   "It receives normally",
		},
		{
			name:     "a cut pair",
			faults:   []string{"cut node02 node04"},
			failures: []string{"unreachable:?node02,node04"},
			phrase:   `"good_hosts": "node[01,03,05-06]"`,
		},
		{
			name:     "an MTU black hole",
			faults:   []string{"mtu node03 1000"},
			failures: []string{"mtu:node03"},
			phrase:   "the largest message that passes is 9",
			flags:    " --quick",
		},
		{
			name:     "a dead host",
			faults:   []string{"kill node01", "slow node06 70mbit"},
			failures: []string{"slow-host:node06", "unreachable:node01"},
			phrase:   `"bad_hosts": "node[01,06]"`,
			flags:    " --quick",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			lab := testbed.NewLab(t, "6 100mbit")
			for _, fault := range c.faults {
				lab.Do(fault)
			}
			run := lab.Run(1, acceptSix+c.flags)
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

func TestAcceptAHostKilledMidRun(t *testing.T) {
	lab := testbed.NewLab(t, "6 100mbit")
	run := lab.Start(acceptSix + " --quick")
	run.WaitForText("run.jsonl", surveyRecord)
	lab.Do("kill node04")
	run.Wait(1)
	run.HasFailures("unreachable:node04")
	run.Says(`"good_hosts": "node[01-03,05-06]"`)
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

func TestAcceptHostsThatDisagree(t *testing.T) {
	lab := testbed.NewLab(t, "3 100mbit")
	lab.OnHost("node02", "ip link set eth0 mtu 1400")
	lab.OnHost("node02", "ip link add name spare up type veth peer name end; ip link set end up")
	run := lab.Run(1, "commbench accept --quick --hosts node[01-03] --format json")
	run.HasFailures("mismatch:node02")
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

func TestAcceptNamesTheHostThatSpoilsData(t *testing.T) {
	lab := testbed.NewLab(t, "6 100mbit")
	run := lab.Run(1, acceptSix+" --quick --env TAMPER_FLIP=700 --env TAMPER_HOST=node04 --env", lab.Tamper("openmpi"))
	run.HasFailures("corruption:node04")
}

func TestStallsCountWithoutACounter(t *testing.T) {
	lab := testbed.NewLab(t, "6 100mbit")
	run := lab.Run(1, acceptSix+" --env TAMPER_STALL=500:200 --env TAMPER_HOST=node02 --env", lab.Tamper("openmpi"))
	run.HasFailures("stall:node02")
}

func TestGrossFaults(t *testing.T) {
	failureOf := map[string]string{
		"lose node03 300":        "packet-loss:node03",
		"lose node01 2000":       "packet-loss:node01",
		"slow node02 1mbit":      "slow-host:node02",
		"slow-rx node06 100kbit": "slow-host:node06",
	}
	for fault, failure := range failureOf {
		t.Run(fault, func(t *testing.T) {
			lab := testbed.NewLab(t, "6 100mbit")
			lab.Do(fault)
			run := lab.Run(1, acceptSix+" --quick")
			run.HasFailures(failure)
			run.Says("5 passed, 1 failed")
			run.LeftNoProcess()
		})
	}
}

func TestAGrossFaultThatBeginsMidRun(t *testing.T) {
	lab := testbed.NewLab(t, "6 100mbit")
	run := lab.Start(acceptSix)
	run.WaitForText("run.jsonl", surveyRecord)
	lab.Do("lose node05 2500")
	run.Wait(1)
	run.HasFailures("packet-loss:node05")
	run.Says("5 passed, 1 failed")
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
	lab.Run(0, accept+" --env "+cure)

	// The address is then harmless, and must not be blamed for something else.
	lab.Do("cut node01 node03")
	lab.Run(1, accept+" --env "+cure).HasFailures("unreachable:?node01,node03")
}
