package accept_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"commbench/harness/fabric/simulated"
	"commbench/harness/plan"
	"commbench/harness/session"
	"commbench/results"
	"commbench/results/report"
)

// A railed cluster has a simulated fabric for each rail. A launch that is not steered uses the first.
type railed struct {
	rails []*fabric
	// edit, if set, changes a host's ports. The i-th of those that it is given is on the i-th rail.
	edit            func(host string, ports []results.Port) []results.Port
	settings        map[string]string
	ignoresSteering bool
}

func newRailed(hosts, rails int, seed uint64) *railed {
	c := &railed{}
	for rail := range rails {
		c.rails = append(c.rails, &fabric{Hosts: hosts, Seed: seed + uint64(100*rail)})
	}
	return c
}

func railName(rail int) string { return fmt.Sprintf("mlx5_%d:1", rail) }

func (c *railed) elapsed() (sum time.Duration) {
	for _, f := range c.rails {
		sum += f.Elapsed()
	}
	return sum
}

func (c *railed) Start(ctx context.Context, launch plan.Launch) (session.Job, []results.Record) {
	rail := 0
	if !c.ignoresSteering {
		_, _ = fmt.Sscanf(launch.Rail.Port, "mlx5_%d:1", &rail)
	}
	job, records := c.rails[rail].Start(ctx, launch)
	if job == nil {
		return nil, records
	}
	start := records[0].Start
	start.Settings = c.settings
	renaming := &renamingJob{Job: job}
	for i := range start.Hosts {
		host := &start.Hosts[i]
		host.Ports = slices.Repeat(host.Ports[:1], len(c.rails))
		for p := range host.Ports {
			host.Ports[p].Name = railName(p)
			host.Ports[p].Fabric = results.InfiniBand
		}
		if c.edit != nil {
			host.Ports = c.edit(host.Name, host.Ports)
		}
		used := host.Ports[0].Name
		if launch.Rail.Port != "" && !c.ignoresSteering {
			used = launch.Rail.PortOn(host)
		}
		renaming.used = append(renaming.used, used)
	}
	return renaming, records
}

// A renamingJob puts what the simulated port counted on the port that each host uses.
type renamingJob struct {
	session.Job
	used []string
}

func (j *renamingJob) Do(ctx context.Context, step plan.Step) ([]results.Record, bool) {
	records, alive := j.Job.Do(ctx, step)
	for _, record := range records {
		if record.Measurement == nil {
			continue
		}
		for host, counters := range record.Measurement.Hosts {
			renamed := results.Counters{}
			for key, rise := range counters {
				renamed[strings.Replace(key, simulated.Port, j.used[host], 1)] = rise
			}
			record.Measurement.Hosts[host] = renamed
		}
	}
	return records, alive
}

func (c *railed) measure(t *testing.T, p planner) *results.Run {
	t.Helper()
	p.Hosts = c.rails[0].Names()
	p.Elapsed = c.elapsed
	header := results.Header{Kind: results.KindAccept, Acceptance: &results.Acceptance{Hosts: p.Hosts}}
	run, err := (&session.Session{Starter: c}).Run(t.Context(), header, p.Plan)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func (c *railed) judge(t *testing.T) *report.Report {
	t.Helper()
	return reportOf(c.measure(t, planner{}))
}

// onOddHost edits the ports of n0002 alone.
func onOddHost(edit func([]results.Port) []results.Port) func(string, []results.Port) []results.Port {
	return func(host string, ports []results.Port) []results.Port {
		if host == "n0002" {
			return edit(ports)
		}
		return ports
	}
}

func expectPort(t *testing.T, r *report.Report, port string) {
	t.Helper()
	if len(r.Findings) != 1 || r.Findings[0].Port != port || !strings.Contains(r.Findings[0].Message, port) {
		t.Errorf("got %v, want one finding on port %s", r.Findings, port)
	}
}

func TestHealthyRailsAreEachTestedAndPass(t *testing.T) {
	for seed := range seeds(10) {
		run := newRailed(8, 4, seed).measure(t, planner{})
		r := reportOf(run)
		expect(t, r, report.Pass)
		if len(run.Rails) != 4 || r.Untested != nil {
			t.Error(len(run.Rails), r.Untested)
		}
	}
}

func TestAFaultOnOneRailNamesTheHostAndItsPort(t *testing.T) {
	for name, c := range map[string]struct {
		want  string
		plant func(*fabric)
	}{
		"a fifth slower": {"slow-host:n0005", func(f *fabric) { f.Sends = factors{5: 0.8} }},
		"a hundredth":    {"slow-host:n0005", func(f *fabric) { f.Receives = factors{5: 0.01} }},
		"mild loss":      {"packet-loss:n0005", func(f *fabric) { f.Loss = factors{5: 0.002} }},
		"heavy loss":     {"packet-loss:n0005", func(f *fabric) { f.Loss = factors{5: 0.05} }},
		"wrong data":     {"corruption:n0005", func(f *fabric) { f.WrongData = factors{5: 0.01} }},
		"passes nothing": {"unreachable:n0005", func(f *fabric) {
			f.Cuts = [][2]int{{5, 0}, {5, 1}, {5, 2}, {5, 3}, {5, 4}, {5, 6}, {5, 7}}
		}},
	} {
		for _, rail := range []int{0, 2} {
			t.Run(fmt.Sprint(name, " on rail ", rail), func(t *testing.T) {
				cluster := newRailed(8, 3, 1)
				c.plant(cluster.rails[rail])
				r := cluster.judge(t)
				expect(t, r, report.Fail, c.want)
				expectPort(t, r, railName(rail))
				expectGood(t, r, "n[0000-0004,0006-0007]")
			})
		}
	}
}

func TestAFaultOnEveryRailIsTheHosts(t *testing.T) {
	cluster := newRailed(8, 3, 1)
	for _, f := range cluster.rails {
		f.Sends = factors{5: 0.5}
	}
	r := cluster.judge(t)
	expect(t, r, report.Fail, "slow-host:n0005")
	if r.Findings[0].Port != "" {
		t.Error(r.Findings)
	}
}

func TestAHostsSetOfPortsIsComparedWithItsPeers(t *testing.T) {
	for name, edit := range map[string]func([]results.Port) []results.Port{
		"missing": func(ports []results.Port) []results.Port { return ports[:3] },
		"down": func(ports []results.Port) []results.Port {
			return append(ports[:3], results.Port{Name: railName(3), RDMA: true, Down: true})
		},
		"slower": func(ports []results.Port) []results.Port {
			ports[3].Mbit = 56000
			return ports
		},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := newRailed(5, 4, 1)
			cluster.edit = onOddHost(edit)
			r := cluster.judge(t)
			expect(t, r, report.Fail, "mismatch:n0002")
			expectPort(t, r, railName(3))
			expectGood(t, r, "n[0000-0001,0003-0004]")
		})
	}
}

// Such a host never comes up beside another, unless it is kept to a port that works.
func TestAPortThatKeepsItsHostFromContactIsNamed(t *testing.T) {
	cutOff := func(f *fabric) { f.Cuts = [][2]int{{2, 0}, {2, 1}, {2, 3}, {2, 4}} }
	crawl := func(f *fabric) { f.Crawls = func(host int) bool { return host == 2 } }
	for name, c := range map[string]struct {
		rails int
		plant func(*fabric)
		odd   results.Port
		says  string
	}{
		"the only port is down":  {1, cutOff, results.Port{Down: true}, "down on n0002"},
		"the first port is down": {2, cutOff, results.Port{Down: true}, "down on n0002"},
		"the only port's MTU":    {1, cutOff, results.Port{MTU: 1500}, "1500 on n0002"},
		"the first port's MTU":   {2, cutOff, results.Port{MTU: 1500}, "1500 on n0002"},
		"an MTU that crawls":     {2, crawl, results.Port{MTU: 1500}, "1500 on n0002"},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := newRailed(5, c.rails, 1)
			c.plant(cluster.rails[0])
			cluster.edit = func(host string, ports []results.Port) []results.Port {
				for i := range ports {
					ports[i].MTU = 9000
				}
				if host == "n0002" {
					ports[0].Down, ports[0].MTU = c.odd.Down, c.odd.MTU
				}
				return ports
			}
			r := cluster.judge(t)
			expect(t, r, report.Fail, "mismatch:n0002")
			expectPort(t, r, railName(0))
			expectGood(t, r, "n[0000-0001,0003-0004]")
			if !strings.Contains(r.Findings[0].Message, c.says) {
				t.Error(r.Findings[0].Message)
			}
		})
	}
}

func TestARailMayHaveAnotherNameOnOneHost(t *testing.T) {
	cluster := newRailed(6, 2, 1)
	cluster.edit = onOddHost(func(ports []results.Port) []results.Port {
		ports[1].Name = railName(7)
		return ports
	})
	expect(t, cluster.judge(t), report.Pass)

	cluster.rails = newRailed(6, 2, 1).rails
	cluster.rails[1].Sends = factors{2: 0.5}
	expectPort(t, cluster.judge(t), railName(7))
}

func TestAWholeRailFarBelowItsRateFails(t *testing.T) {
	cluster := newRailed(3, 2, 1)
	cluster.rails[1].Sends = factors{0: 0.1, 1: 0.1, 2: 0.1}
	r := cluster.judge(t)
	expect(t, r, report.Fail, "below-expected:?n[0000-0002]")
	expectPort(t, r, railName(1))
}

func TestARailThatJoinsNoHostsIsNoPass(t *testing.T) {
	cluster := newRailed(3, 2, 1)
	cluster.rails[1].Cuts = [][2]int{{0, 1}, {0, 2}, {1, 2}}
	expect(t, cluster.judge(t), report.Incomplete)
}

func TestARailThatTheLibraryDidNotKeepToIsUntested(t *testing.T) {
	cluster := newRailed(6, 2, 1)
	cluster.ignoresSteering = true
	r := cluster.judge(t)
	if !mentions(r.Untested, "port mlx5_1:1 by itself: the library could not be kept to it") {
		t.Error(r.Untested)
	}
}

func TestAPortThatTheUserLeftOutIsNoRail(t *testing.T) {
	cluster := newRailed(6, 3, 1)
	cluster.settings = map[string]string{"UCX_NET_DEVICES": "mlx5_0:1,mlx5_1:1"}
	cluster.edit = onOddHost(func(ports []results.Port) []results.Port { return ports[:2] })
	run := cluster.measure(t, planner{})
	r := reportOf(run)
	expect(t, r, report.Pass)
	expectOnlySuspect(t, r, "n0002")
	if len(run.Rails) != 2 {
		t.Error(len(run.Rails))
	}
}

func TestRailsAreTestedWithinATimeLimit(t *testing.T) {
	const limit = time.Minute
	cluster := newRailed(300, 4, 1)
	cluster.rails[3].Sends = factors{200: 0.5}
	expect(t, reportOf(cluster.measure(t, planner{Limit: limit})), report.Fail, "slow-host:n0200")
	if cluster.elapsed() > limit {
		t.Error(cluster.elapsed())
	}
}

// overEthernet puts a bond of two interfaces beneath a host's first port.
func overEthernet(ports []results.Port) []results.Port {
	ports[0].Fabric = results.RoCE
	ports[0].Interface = "bond0"
	ports[0].MTU = 9000
	return append(ports,
		results.Port{Name: "bond0", MTU: 9000, Lower: []string{"ens1", "ens2"}},
		results.Port{Name: "ens1", Driver: "mlx5_core", MTU: 9000, Mbit: 50000},
		results.Port{Name: "ens2", Driver: "mlx5_core", MTU: 9000, Mbit: 50000})
}

func TestRoCEIsJudgedWithTheInterfacesBeneathIt(t *testing.T) {
	cluster := newRailed(7, 1, 1)
	cluster.edit = func(host string, ports []results.Port) []results.Port {
		ports = overEthernet(ports)
		switch host {
		case "n0002":
			for i := range ports {
				ports[i].MTU = 1500
			}
		case "n0004":
			ports[3] = results.Port{Name: "ens2", Driver: "mlx5_core", Down: true}
		}
		return ports
	}
	run := cluster.measure(t, planner{})
	run.Last().Rounds[0].Hosts[1]["ens1/"+results.RxErrors] = 50000
	expect(t, reportOf(run), report.Fail, "link-errors:n0001", "mismatch:n0002", "mismatch:n0004")
}

func TestRoCEMeetsASpecsMTU(t *testing.T) {
	cluster := newRailed(3, 1, 1)
	cluster.edit = func(_ string, ports []results.Port) []results.Port { return overEthernet(ports) }
	run := cluster.measure(t, planner{})
	run.Header.Acceptance.Limits.MTU = 9000
	expect(t, reportOf(run), report.Pass)
	run.Header.Acceptance.Limits.MTU = 4200
	expect(t, reportOf(run), report.Fail, "mtu:n[0000-0002]")
}

func TestADeadRailExplainsItsHostsLowerBandwidth(t *testing.T) {
	cluster := newRailed(5, 2, 1)
	cluster.edit = onOddHost(func(ports []results.Port) []results.Port { return ports[:1] })
	run := cluster.measure(t, planner{})
	cluster.rails = newRailed(5, 2, 1).rails
	cluster.rails[0].Sends = factors{2: 0.5}
	// With both rails the host is slow, and on its one good rail it is not.
	run.Launches = cluster.measure(t, planner{}).Launches
	expect(t, reportOf(run), report.Fail, "mismatch:n0002")
}
