package main

import (
	"strings"
	"syscall"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"commbench/cmd/commbench/testbed"
)

// The limits are far from what the lab does, on either side.
const labContract = `min_bandwidth: 5MB/s
max_latency: 50ms
mtu: 1500
min_bisection_bandwidth: 10MB/s
min_message_rate: 100/s
max_allreduce_latency: 500ms
max_congested_latency: 5s
`

func TestAContractAndItsDocument(t *testing.T) {
	lab := testbed.NewLab(t, "4 100mbit")
	spec := lab.Write("contract.yaml", labContract)
	run := lab.Run(0, "commbench accept --quick --hosts node[01-04] -o accept.jsonl --format json --spec", spec)
	run.Says(`"key": "min_bisection_bandwidth"`, `"key": "max_congested_latency"`, `"unit": "messages/s"`)
	lab.Run(0, "commbench report accept.jsonl").Says("min_message_rate", "bisection bandwidth, worst cut")

	// A saved run cannot retest a limit that it misses.
	tooMuch := lab.Write("more.yaml", "min_bisection_bandwidth: 100MB/s\n")
	lab.Run(3, "commbench report accept.jsonl --spec", tooMuch).Says("the limit min_bisection_bandwidth")

	lab.Run(0, "commbench bandwidth --hosts node[01-04] --sizes 64K -o stream.jsonl").Says("Pairs: node01 to node0")
	lab.Run(0, "commbench report stream.jsonl accept.jsonl --format html").Says("Limits", "stream.jsonl: bandwidth")
	lab.Run(0, "commbench report accept.jsonl stream.jsonl --format json").Says(`"attached"`, `"median_us"`)
	lab.Run(2, "commbench report accept.jsonl stream.jsonl --format csv").Says("one table")

	// One host has since lost a fifth of its speed.
	lab.Do("slow node03 80mbit")
	const focus = "commbench accept --quick --hosts node[01-04] --baseline accept.jsonl --format json --focus"
	lab.Run(1, focus, "node03", "-o", "later.jsonl").HasFailures("degraded:node03", "slow-host:node03")
	lab.Run(0, "commbench compare accept.jsonl later.jsonl").Says("node03 has degraded")
	lab.Run(1, "commbench compare accept.jsonl later.jsonl --fail-if-slower 5%")
}

func TestABurnInNamesASpellAndCanBeStopped(t *testing.T) {
	lab := testbed.NewLab(t, "4 100mbit")
	run := lab.Start("commbench accept --quick --duration 1h --hosts node[01-04] --timeout 5s -o run.jsonl",
		"--format", "json")
	run.WaitForText("run.jsonl", `"launch":2,`)
	lab.Do("slow node02 30mbit")
	run.WaitForText("run.jsonl", `"spell"`)
	lab.Do("slow node02 100mbit")
	run.WaitForText("run.jsonl", `"over":true`)
	lab.Do("kill node04")
	run.WaitForText("run.jsonl", `"launch":3,"step":2`)
	run.Signal(syscall.SIGINT)
	run.Wait(1)
	run.HasFailures("slow-host:node02", "unreachable:node04")
	run.Says(`"from": "`, "could have missed a host's spell")
	run.LeftNoProcess()
}

// healthCheck is the manual's script for a prolog or a health check.
func healthCheck(t *testing.T) string {
	_, after, _ := strings.Cut(manualPages(t)["watching.md"], "```sh\n")
	script, _, found := strings.Cut(after, "```")
	if !found {
		t.Fatal("the manual has no script")
	}
	return script
}

func TestTheHealthCheckFeedsPrometheusAndDrainsABadHost(t *testing.T) {
	testbed.NeedProgram(t, "slurmctld")
	lab := testbed.NewLab(t, "2 100mbit")
	lab.Run(0, "commbench accept --quick --hosts node[01-02] -o accept.jsonl")
	script := strings.NewReplacer(
		"/etc/commbench", lab.Dir,
		"/var/lib/prometheus/node-exporter/commbench", lab.Dir+"/$SLURMD_NODENAME",
		"/usr/bin/commbench", testbed.Binary(),
	).Replace(healthCheck(t))
	lab.Do("slurm system Prolog=" + lab.Write("prolog", script))

	lab.Run(0, "srun -w node01 true")
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(lab.Read("node01.prom")))
	if err != nil || families["commbench_accept_host_good"].GetMetric()[0].GetGauge().GetValue() != 1 {
		t.Fatal(err, lab.Read("node01.prom"))
	}

	lab.OnHost("node02", "ip link set eth0 mtu 1400")
	lab.Shell(0, "sbatch -Q -w node02 --wrap true; "+
		"timeout 30 sh -c 'until sinfo -h -n node02 -o %T | grep -q drain; do sleep 0.2; done'")
}
