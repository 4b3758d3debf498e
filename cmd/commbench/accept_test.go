package main

import (
	"strings"
	"testing"
)

const acceptSix = "commbench accept --hosts node[01-06] --timeout 5s --format json -o run.jsonl"

func TestAcceptAHealthyCluster(t *testing.T) {
	p := newLab(t, "6", "100mbit")
	p.run(0, acceptSix).fails().says(`"verdict": "pass"`, `"good_hosts": "node[01-06]"`, "could have missed a packet loss")
	p.run(0, "commbench report run.jsonl --baseline run.jsonl")
	all := "below-expected:?node01,node02,node03,node04,node05,node06"
	p.run(1, "commbench report run.jsonl --format json --min-bandwidth 100MB/s").fails(all)
	p.run(1, "commbench report run.jsonl --format junit --spec", p.write("spec.yaml", "max_latency: 1us\n")).says(`failures="1"`)
	p.run(2, "commbench report run.jsonl --spec", p.write("bad.yaml", "mtu: 1500\nlatency: 1us\n")).says("line 2")
	p.write("cut.jsonl", p.read("run.jsonl")[:len(p.read("run.jsonl"))/2])
	p.run(3, "commbench report cut.jsonl --format json").fails().says(`"verdict": "incomplete"`, `"good_hosts": ""`)
	p.run(0, "mpiexec.openmpi -H node01,node02,node03 -n 3", binary, "accept", "--quick").says("Verdict: PASS")
	p.lab("up", "6", "50mbit")
	p.run(1, "commbench accept --quick --baseline run.jsonl --format json --hostfile", p.write("hosts", "# rack 1\r\nNODE[01-05] slots=4\r\nnode06:2\r\n")).fails(all)
}

func TestAcceptFindsFaults(t *testing.T) {
	for _, fault := range []struct {
		name, plant, want, phrase string
	}{
		{"two at once", "slow-tx node02 80mbit; lose node05 10", "packet-loss:node05 slow-host:node02", "It receives normally"},
		{"a cut pair", "cut node02 node04", "unreachable:?node02,node04", `"good_hosts": "node[01,03,05-06]"`},
		{"an MTU black hole", "mtu node03 1000", "mtu:node03", "the largest message that passes is 9"},
		{"a dead host", "kill node01; slow node06 70mbit", "slow-host:node06 unreachable:node01", `"bad_hosts": "node[01,06]"`},
	} {
		t.Run(fault.name, func(t *testing.T) {
			p := newLab(t, "6", "100mbit")
			for command := range strings.SplitSeq(fault.plant, "; ") {
				p.lab(strings.Fields(command)...)
			}
			p.run(1, acceptSix).fails(strings.Fields(fault.want)...).says(fault.phrase).leftNothing()
		})
	}
}

func TestAcceptUnderALauncherFindsACut(t *testing.T) {
	p := newLab(t, "4", "100mbit")
	p.lab("cut", "node03", "node04")
	p.run(1, "mpiexec.openmpi -H node01,node02,node03,node04", binary, "accept", "--format", "json").fails("unreachable:?node03,node04")
	// Rank 0 cannot learn the name of a host that it cannot reach.
	p.run(1, "mpiexec.openmpi -H node03,node01,node04", binary, "accept").says("No host was judged", "rank 0 on node03 got no answer from rank 2")
}

func TestAcceptASlowUplink(t *testing.T) {
	p := newLab(t, "6", "100mbit")
	p.lab("leaves", "3", "200mbit")
	p.lab("uplink", "leaf2", "100mbit")
	p.run(1, acceptSix+" --quick --topology", p.write("topology.conf", p.lab("topology"))).fails("slow-link:?node03,node04").says("leaf2")
}

func TestAcceptAHostKilledMidRun(t *testing.T) {
	p := newLab(t, "6", "100mbit")
	r := p.start(strings.Fields(acceptSix + " --quick")...)
	r.until(func() bool { return strings.Contains(p.read("run.jsonl"), `"survey"`) })
	p.lab("kill", "node04")
	r.wait(1).fails("unreachable:node04").says(`"good_hosts": "node[01-03,05-06]"`)
}

// As a launcher may be while it clears up a lost job, this one is too busy to start anything on a healthy host by itself.
func TestAHostThatGivesSignsOfLifeIsNotDead(t *testing.T) {
	p := newLab(t, "3")
	busy := p.write("mpiexec", "#!/bin/sh\ncase $* in *commbench-here*) grep -q node02 \"$4\" && exit 1 ;; esac\nexec mpiexec.openmpi \"$@\"\n")
	r := p.start(strings.Fields("commbench barrier --hosts node[01-03] --duration 1m --timeout 4s -o run.jsonl --mpi openmpi --launcher " + busy)...)
	r.until(func() bool { return strings.Contains(p.read("run.jsonl"), `"start"`) })
	p.lab("cut", "head", "node03")
	r.wait(3).says("node03 is unreachable")
}

func TestAcceptTwoHosts(t *testing.T) {
	p := newLab(t, "2", "100mbit")
	p.lab("slow-tx", "node02", "50mbit")
	p.run(1, "commbench accept --hosts node01,node02 --format json").fails("slow-link:?node01,node02").says("cannot tell which")
}

func TestAcceptHostsThatDisagree(t *testing.T) {
	p := newLab(t, "3", "100mbit")
	p.lab("node02", "ip link set eth0 mtu 1400; ip link add name spare up type veth peer name end; ip link set end up")
	p.run(1, "commbench accept --quick --hosts node[01-03] --format json").fails("mismatch:node02").says("1400 on node02", "port spare of node02")
}

func TestAcceptLimitsCongestionBySpec(t *testing.T) {
	p := newLab(t, "8", "100mbit", "40k")
	p.run(0, "commbench accept --quick --hosts node[01-08] --format json -o run.jsonl").fails().says(`"kind": "congestion"`)
	p.run(1, "commbench report run.jsonl --format json --spec", p.write("spec.yaml", "max_load_stalls: 0%\n")).fails("congestion:")
}
