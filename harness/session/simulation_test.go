package session_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"commbench/harness/accept/acceptplan"
	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/harness/reporting"
	"commbench/harness/session"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
)

// A fabric generates the records that a cluster of leaf switches would, with noise and planted faults.
type fabric struct {
	hosts, perLeaf int
	// spares is 1 for hosts with a second port, which carries nothing.
	spares int
	// sends, receives, links and uplinks scale the rate; loss is a share of round trips.
	sends, receives, uplinks, loss map[int]float64
	links                          map[[2]int]float64
	dead                           []int
	// cut is a pair that makes no contact. latency, if set, scales a pair's in the nth launch that came up.
	cut     []int
	latency func(launch, src, dst int) float64
	// blind ports have no resend counter that is known. spoils is the share of a host's messages that arrive wrong.
	blind  bool
	spoils map[int]float64
	// samples is how many repetitions a step without a cap takes, if more than one.
	samples int64
	// noisy is the share of any host's round trips that stall for tens of milliseconds.
	noisy float64
	// burst is how much sooner a stream may end beside others, when its shaper has saved up credit in the pauses.
	burst float64
	// port changes a host's port, and counters.
	port func(host int, port *results.Port, counters results.Counters)

	random  *rand.Rand
	here    []int
	up      int
	elapsed time.Duration
}

const linkMBPerS = 11000

func name(host int) string { return fmt.Sprintf("n%04d", host) }

func factor[K comparable](factors map[K]float64, key K) float64 {
	if f, planted := factors[key]; planted {
		return f
	}
	return 1
}

func (f *fabric) describe(host int) (results.Port, results.Counters) {
	port := results.Port{Name: "mlx5_0:1", RDMA: true, Mbit: 100000, Lanes: 4, CountsResends: !f.blind}
	counters := results.Counters{}
	if f.port != nil {
		f.port(host, &port, counters)
	}
	counters[port.Name+"/"+results.TxBytes] = 1 << 20
	if !port.RDMA {
		counters[results.Segments] = 1000
	}
	return port, counters
}

func (f *fabric) Start(_ context.Context, launch plan.Launch) (session.Job, []results.Record) {
	start := &results.Start{}
	f.here = nil
	for i, host := range launch.Layout.Hosts {
		var number int
		_, _ = fmt.Sscanf(host, "n%d", &number)
		if slices.Contains(f.dead, number) {
			return nil, []results.Record{{Fault: &results.Fault{Kind: results.FaultDeadHosts, Hosts: []string{host}}}}
		}
		port, _ := f.describe(number)
		f.here, start.HostOf = append(f.here, number), append(start.HostOf, i)
		start.Hosts = append(start.Hosts, results.Host{Name: host, Machine: host, Cores: 1, Memory: 1 << 36, Ports: []results.Port{port, {Name: "mlx5_1:1", RDMA: true}}[:1+f.spares]})
	}
	if f.cut != nil && slices.Contains(f.here, f.cut[0]) && slices.Contains(f.here, f.cut[1]) {
		failure := results.ContactFailure{A: slices.Index(f.here, f.cut[0]), B: slices.Index(f.here, f.cut[1])}
		return nil, []results.Record{{Contact: &results.Contact{Hosts: launch.Layout.Hosts, Failures: []results.ContactFailure{failure}}}}
	}
	f.up++
	return f, []results.Record{{Start: start}}
}

func (f *fabric) Close(context.Context) {}

// noise is mostly slight. Now and then something else disturbs a measurement.
func (f *fabric) noise() float64 {
	if f.random.IntN(20000) == 0 {
		return 1.5
	}
	return 1 + 0.03*f.random.Float64()
}

func (f *fabric) Do(_ context.Context, step plan.Step) (records []results.Record, _ bool) {
	f.elapsed += 100 * time.Millisecond
	if step.CheckEach {
		return f.check(step), true
	}
	if !step.Round {
		for _, team := range step.Teams {
			point := &results.Measurement{Variant: step.Variant, Purpose: step.Purpose, Bytes: step.Bytes, Team: team, Members: make([]results.Member, len(team)), Calls: 3}
			point.AddSamples(results.SeriesTime, 1e5, 1e5, 1e5)
			records = append(records, results.Record{Measurement: point})
		}
		return records, true
	}
	n := len(step.Teams)
	r := &results.Measurement{Variant: step.Variant, Purpose: step.Purpose, Bytes: step.Bytes, Window: step.Window}
	r.Pairs = &results.Pairs{
		Src: make([]int32, n), Dst: make([]int32, n), Samples: make([]int32, n),
		MinUs: make([]float32, n), MedianUs: make([]float32, n), MaxUs: make([]float32, n), Starved: make([]float32, n),
	}
	for i, team := range step.Teams {
		from, to, streams := team[0], team[len(team)/2], len(team)/2
		src, dst := f.here[from], f.here[to]
		rate, us := linkMBPerS*min(factor(f.sends, src), factor(f.receives, dst), factor(f.links, [2]int{src, dst}))*float64(streams), 2.0
		if src/f.perLeaf != dst/f.perLeaf {
			rate, us = min(rate, linkMBPerS*float64(f.perLeaf)/2*min(factor(f.uplinks, src/f.perLeaf), factor(f.uplinks, dst/f.perLeaf))), 3.2
		}
		if f.latency != nil {
			us *= f.latency(f.up, src, dst)
		}
		if !catalog.IsRoundTrip(step.Kernel) {
			us = float64(step.Bytes) * float64(step.Window*streams) / rate
		}
		if us *= f.noise(); f.burst > 0 && n > 1 {
			us *= 1 - f.burst*f.random.Float64()
		}
		r.Src[i], r.Dst[i], r.Samples[i] = int32(from), int32(to), int32(cmp.Or(step.Sampling.Cap, f.samples, 1))
		r.MinUs[i], r.MedianUs[i], r.MaxUs[i] = float32(us*0.995), float32(us), float32(us*1.01)
		if step.Purpose == results.PurposeUplink {
			r.Streams = append(r.Streams, int32(streams))
		}
		if step.Purpose == results.PurposeCalibrate {
			_, sent := f.describe(src)
			_, received := f.describe(dst)
			r.Add(results.Traffic{Hosts: map[int]results.Counters{from: sent, to: received}})
		}
		if catalog.IsRoundTrip(step.Kernel) {
			f.stall(r, i, f.loss[src]+f.loss[dst])
		}
	}
	return []results.Record{{Measurement: r}}, true
}

// stall adds to a team's round trips the stalls of lost packets, and those of the hosts' noise.
func (f *fabric) stall(r *results.Measurement, i int, loss float64) {
	var stalls []results.Slow
	for trip := int32(0); loss+f.noisy > 0 && trip < r.Samples[i]; trip++ {
		switch chance := f.random.Float64(); {
		case chance < loss:
			stalls = append(stalls, results.Slow{Ns: 2e8})
			if !f.blind {
				r.Add(results.Traffic{Hosts: map[int]results.Counters{int(r.Src[i]): {results.Retransmitted: 1}}})
			}
		case chance < loss+f.noisy:
			stalls = append(stalls, results.Slow{Ns: 5e6 + f.random.Int64N(2e7)})
		}
	}
	if stalls == nil {
		return
	}
	if r.Stalled == nil {
		r.Stalled = map[int]results.Stalled{}
	}
	slices.SortFunc(stalls, func(a, b results.Slow) int { return int(b.Ns - a.Ns) })
	r.MaxUs[i] = float32(stalls[0].Ns / 1e3)
	r.Stalled[i] = results.Stalled{Count: int64(len(stalls)), Worst: stalls[:min(len(stalls), results.KeptStalls)]}
}

func (f *fabric) check(step plan.Step) (records []results.Record) {
	right := &results.Integrity{Variant: step.Variant, Bytes: step.Bytes}
	for _, team := range step.Teams {
		ends, messages := []int{team[0], team[len(team)/2]}, step.Sampling.Cap
		if step.Window > 0 {
			messages = int64(step.Window)
		}
		rate := f.spoils[f.here[ends[0]]] + f.spoils[f.here[ends[1]]]
		if first := f.random.ExpFloat64() / rate; first < float64(messages) {
			// It is found at the end of a batch, and batches double.
			checked := min(messages, 1+int64(1.4*first))
			fault := &results.Fault{Kind: results.FaultCorruption, Ranks: ends, Checked: checked}
			records = append(records, results.Record{Fault: fault})
		} else {
			right.Teams, right.Messages = append(right.Teams, team), append(right.Messages, messages)
		}
	}
	if right.Teams != nil {
		records = append(records, results.Record{Integrity: right})
	}
	return records
}

func (f *fabric) accept(t *testing.T, seed uint64, accept acceptplan.Planner) *report.Report {
	t.Helper()
	f.random, accept.Elapsed = rand.New(rand.NewPCG(seed, 0)), func() time.Duration { return f.elapsed }
	for host := range f.hosts {
		accept.Hosts = append(accept.Hosts, name(host))
	}
	header := results.Header{Kind: results.KindAccept, Acceptance: &results.Acceptance{Hosts: accept.Hosts}}
	run, err := (&session.Session{Starter: f}).Run(t.Context(), header, accept.Plan)
	if err != nil {
		t.Fatal(err)
	}
	answer, err := reporting.Report(reporting.Options{}, run)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func expect(t *testing.T, answer *report.Report, want string) {
	t.Helper()
	var got []string
	for _, f := range answer.Findings {
		if f.Severity == report.SeverityFail {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%s:%s?%s", f.Kind, notation.Compress(f.Hosts), notation.Compress(f.Suspects)), "?"))
		}
	}
	if slices.Sort(got); strings.Join(append([]string{string(answer.Verdict)}, got...), " ") != want {
		t.Errorf("got %s %v, want %s\n%.2000v\n%.600v", answer.Verdict, got, want, answer.Findings, answer.Untested)
	}
}

func TestLargeClusters(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(session.GCPercent))
	for _, hosts := range []int{400, 4000} {
		t.Run(fmt.Sprint(hosts), func(t *testing.T) {
			if hosts > 400 && testing.Short() {
				t.Skip("it takes a while")
			}
			f := &fabric{
				hosts: hosts, perLeaf: 20, sends: map[int]float64{17: 0.5, 230: 0.8}, receives: map[int]float64{230: 0.8}, loss: map[int]float64{301: 0.001},
				links: map[[2]int]float64{{5, 390}: 0.6}, uplinks: map[int]float64{7: 0.5}, dead: []int{99},
			}
			expect(t, f.accept(t, 1, acceptplan.Planner{}), "fail packet-loss:n0301 slow-host:n0017 slow-host:n0230 slow-link:?n[0005,0390] slow-link:?n[0140-0159] unreachable:n0099")
			self, _ := procfs.Self()
			status, _ := self.NewStatus()
			if t.Logf("peak memory %d MB", status.VmHWM/1e6); status.VmHWM > 2e9 {
				t.Error("that is over 2 GB")
			}
		})
	}
}

func TestHealthyClustersPass(t *testing.T) {
	for seed := range uint64(60) {
		f := &fabric{hosts: 2 + int(seed), perLeaf: 2 + 2*int(seed%7)}
		expect(t, f.accept(t, seed, acceptplan.Planner{Quick: seed%2 == 0}), "pass")
	}
}

func TestNearlyHalfTheHostsBad(t *testing.T) {
	for seed := range uint64(40) {
		f := &fabric{hosts: 5 + int(seed), perLeaf: 64, sends: map[int]float64{}, receives: map[int]float64{}}
		want := []string{"fail"}
		for _, host := range rand.New(rand.NewPCG(seed, 1)).Perm(f.hosts)[:(f.hosts-1)/2] {
			f.sends[host], f.receives[host], want = 0.7, 0.7, append(want, "slow-host:"+name(host))
		}
		slices.Sort(want)
		expect(t, f.accept(t, seed, acceptplan.Planner{Quick: seed%2 == 0}), strings.Join(want, " "))
	}
}

func TestTimeLimitCoversEveryHost(t *testing.T) {
	f := &fabric{hosts: 301, perLeaf: 20, sends: map[int]float64{300: 0.5}}
	answer := f.accept(t, 1, acceptplan.Planner{Limit: 20 * time.Second})
	if expect(t, answer, "fail slow-host:n0300"); f.elapsed > 20*time.Second || !strings.Contains(answer.Headline[0], "301 of 301 hosts") || answer.Untested == nil {
		t.Errorf("after %s: %v, %v", f.elapsed, answer.Headline, answer.Untested)
	}
}

func TestWithNoTimeToRetestASuspectIsNamedAndNotBlamed(t *testing.T) {
	answer := (&fabric{hosts: 4, perLeaf: 4, receives: map[int]float64{2: 0.4}}).accept(t, 1, acceptplan.Planner{Limit: 1500 * time.Millisecond})
	if expect(t, answer, "incomplete"); len(answer.Findings) != 1 || !slices.Equal(answer.Findings[0].Suspects, []string{"n0002"}) || *answer.GoodHosts != "n[0000-0001,0003]" {
		t.Error(answer.Findings, *answer.GoodHosts)
	}
	if answer := (&fabric{hosts: 8, perLeaf: 8}).accept(t, 1, acceptplan.Planner{Limit: 200 * time.Millisecond}); len(answer.Findings) != 0 || answer.Verdict != report.Incomplete {
		t.Error(answer.Findings, answer.Verdict)
	}
}

// The launch around a cut can raise the standard, and so cast doubt on links that only an earlier launch had.
func TestSuspectsOfAnEarlierLaunchAreRetested(t *testing.T) {
	f := &fabric{hosts: 6, perLeaf: 6, cut: []int{1, 3}, latency: func(launch, src, dst int) float64 {
		switch {
		case launch > 1, min(src, dst)%2 == 0 && max(src, dst) == 4:
			return 1
		case src+dst == 4+5:
			return 2.6
		}
		return 1.6
	}}
	answer := f.accept(t, 1, acceptplan.Planner{})
	if expect(t, answer, "fail unreachable:?n[0001,0003]"); *answer.GoodHosts != "n[0000,0002,0004-0005]" {
		t.Error(*answer.GoodHosts, answer.Findings)
	}
}

func TestALinkAloneIsNotHeldToTheBurstsOfACrowd(t *testing.T) {
	for seed := range uint64(20) {
		expect(t, (&fabric{hosts: 64, perLeaf: 64, burst: 0.16}).accept(t, seed, acceptplan.Planner{Quick: true}), "pass")
		expect(t, (&fabric{hosts: 64, perLeaf: 64, burst: 0.16, sends: map[int]float64{9: 0.7}}).accept(t, seed, acceptplan.Planner{Quick: true}), "fail slow-host:n0009")
	}
}

func TestPortsAreJudged(t *testing.T) {
	for want, change := range map[string]func(*results.Port, results.Counters){
		"fail link-errors:n0003":                func(_ *results.Port, c results.Counters) { c["mlx5_0:1/"+results.SymbolErrors] = 2 },
		"fail link-errors:n0003 mismatch:n0003": func(p *results.Port, _ results.Counters) { p.Lanes, p.Mbit = 1, 25000 },
		"fail mismatch:n0003":                   func(p *results.Port, _ results.Counters) { *p = results.Port{Name: "eth0"} },
	} {
		f := &fabric{hosts: 6, perLeaf: 6, port: func(host int, p *results.Port, c results.Counters) {
			if host == 3 {
				change(p, c)
			}
		}}
		expect(t, f.accept(t, 1, acceptplan.Planner{}), want)
	}
	spare := &fabric{hosts: 6, perLeaf: 6, spares: 1, port: func(host int, _ *results.Port, c results.Counters) {
		c["mlx5_1:1/"+results.SymbolErrors] = int64(host / 5)
	}}
	answer := spare.accept(t, 1, acceptplan.Planner{})
	if expect(t, answer, "pass"); len(answer.Findings) != 1 || !slices.Equal(answer.Findings[0].Suspects, []string{"n0005"}) {
		t.Error(answer.Findings)
	}
	faster := &fabric{hosts: 6, perLeaf: 6, port: func(host int, p *results.Port, _ results.Counters) { p.Mbit += int64(host/5) * 100000 }}
	expect(t, faster.accept(t, 1, acceptplan.Planner{}), "fail mismatch:?n[0000-0004]")
	slow := map[int]float64{0: 0.1, 1: 0.1, 2: 0.1}
	expect(t, (&fabric{hosts: 3, perLeaf: 6, sends: slow}).accept(t, 1, acceptplan.Planner{}), "fail below-expected:?n[0000-0002]")
}

func TestAHostThatSpoilsOneMessageInAThousandIsNamed(t *testing.T) {
	const trials = 200
	named := 0
	for seed := range uint64(trials) {
		hosts := 3 + int(seed%30)
		bad := int(seed) % hosts
		f := &fabric{hosts: hosts, perLeaf: 64, spoils: map[int]float64{bad: 0.001}}
		answer := f.accept(t, seed, acceptplan.Planner{Quick: seed%2 == 0})
		if *answer.BadHosts == name(bad) && len(answer.Findings) == 1 {
			named++
		} else if *answer.BadHosts != "" {
			t.Errorf("%s was blamed for %s", *answer.BadHosts, name(bad))
		}
	}
	if named < trials*39/40 {
		t.Errorf("named in %d of %d", named, trials)
	}
	for seed := range uint64(20) {
		f := &fabric{hosts: 8, perLeaf: 64, spoils: map[int]float64{2: 0.01, 5: 0.01}}
		expect(t, f.accept(t, seed, acceptplan.Planner{}), "fail corruption:n0002 corruption:n0005")
	}
}

func TestWrongDataEverywhereBlamesNoHost(t *testing.T) {
	const trials = 300
	blamed := 0
	for seed := range uint64(trials) {
		f := &fabric{hosts: 3 + int(seed%11), perLeaf: 64, spoils: map[int]float64{}}
		for host := range f.hosts {
			f.spoils[host] = math.Pow(10, -2-float64(seed%6)/2)
		}
		if *f.accept(t, seed, acceptplan.Planner{}).BadHosts != "" {
			blamed++
		}
	}
	if blamed > trials/100 {
		t.Errorf("a host was blamed in %d of %d", blamed, trials)
	}
}

// The management port carries other programs' TCP, and MPI uses a port that nothing counts.
func TestOtherTrafficDoesNotVouchForTheFabric(t *testing.T) {
	f := &fabric{hosts: 4, perLeaf: 4, samples: 100, port: func(_ int, p *results.Port, _ results.Counters) {
		*p = results.Port{Name: "eth0"}
	}}
	expect(t, f.accept(t, 1, acceptplan.Planner{}), "incomplete")
}

func TestLossThatNoCounterShows(t *testing.T) {
	answer := (&fabric{hosts: 6, perLeaf: 6, blind: true}).accept(t, 1, acceptplan.Planner{})
	if expect(t, answer, "incomplete"); !strings.Contains(fmt.Sprint(answer.Untested), "packet loss on n[0000-0005]") ||
		strings.Contains(fmt.Sprint(answer.Headline), "could have missed") {
		t.Error(answer.Untested, answer.Headline)
	}
	for seed := range uint64(30) {
		for _, loss := range []float64{0.001, 0.2} {
			f := &fabric{hosts: 3 + int(seed), perLeaf: 64, blind: true, loss: map[int]float64{1: loss}}
			f.noisy = 1e-4 * float64(seed%2)
			expect(t, f.accept(t, seed, acceptplan.Planner{}), "fail packet-loss:n0001")
		}
	}
}

func TestStallsOfEveryHostBlameNone(t *testing.T) {
	for seed := range uint64(400) {
		f := &fabric{hosts: 3 + int(seed%13), perLeaf: 64, noisy: math.Pow(10, -2-float64(seed%8)/2)}
		expect(t, f.accept(t, seed, acceptplan.Planner{Quick: seed%3 == 0}), "pass")
	}
}

func TestAHostThatLosesHeavilyIsLeftOutAtOnce(t *testing.T) {
	f := &fabric{hosts: 40, perLeaf: 64, loss: map[int]float64{7: 0.05}}
	answer := f.accept(t, 1, acceptplan.Planner{})
	expect(t, answer, "fail packet-loss:n0007")
	if slices.Contains(f.here, 7) || !strings.Contains(answer.Headline[0], "39 passed") {
		t.Error(f.here, answer.Headline)
	}
}

// Every latency rises part of the way through, so the host that was measured last looks slow, and stays so.
func TestASlowSpellBlamesNoHost(t *testing.T) {
	f := &fabric{hosts: 3, perLeaf: 3}
	f.latency = func(_, _, _ int) float64 {
		if f.elapsed > 500*time.Millisecond {
			return 2.5
		}
		return 1
	}
	expect(t, f.accept(t, 1, acceptplan.Planner{}), "pass")
	slow := &fabric{hosts: 6, perLeaf: 6, latency: func(_, src, dst int) float64 {
		if src == 2 || dst == 2 {
			return 2.5
		}
		return 1
	}}
	expect(t, slow.accept(t, 1, acceptplan.Planner{}), "fail slow-host:n0002")
}
