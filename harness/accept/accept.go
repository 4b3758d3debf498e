package accept

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"commbench/harness/accept/blame"
	"commbench/harness/curves"
	"commbench/harness/notation"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// The checks of an acceptance.
const (
	checkContact   = "contact"
	checkAgreement = "hosts agree"
	checkLatency   = "latency"
	checkBandwidth = "bandwidth"
	checkLoss      = "packet loss"
	checkErrors    = "link errors"
	checkUplinks   = "uplinks"
	checkLoad      = "load"
	checkIntegrity = "data integrity"
)

// An acceptance is a verdict in the making.
type acceptance struct {
	*blame.Survey
	run        *results.Run
	limits     results.Limits
	diagnosis  blame.Diagnosis
	corruption blame.Corruption
	// culprits marks the hosts that the diagnosis blames.
	culprits []bool
	nodes    []*node
	report   *report.Report
	// partners counts, for each host, those that it was fully measured with.
	partners []int
	// failed and open say why a check failed, or is undecided.
	failed, open map[string][]string
	// doubted hosts are in no finding that fails, and yet have not passed.
	doubted []string
}

func Report(r *report.Report, run *results.Run) {
	a := &acceptance{Survey: blame.Read(run), run: run, limits: run.Header.Acceptance.Limits, report: r, failed: map[string][]string{}, open: map[string][]string{}}
	a.diagnosis = a.Diagnose(a.limits)
	for host := range a.Hosts {
		a.culprits = append(a.culprits, a.diagnosis.Culprit(host))
	}
	a.corruption, a.nodes = a.JudgeCorruption(run, fewestChecked), a.readNodes()
	r.Title, r.Data = "accept", report.Table{Columns: []string{"src_host", "dst_host", "latency_us", "mb_per_s"}, Rows: a.links}
	coverage := a.cover()
	a.judgeReach()
	a.judgeLaunches()
	a.judgePorts()
	a.judgeBandwidth()
	a.judgeLatency()
	a.judgeLoss()
	a.judgeStalls()
	a.judgeUplinks()
	a.judgeLoad()
	a.judgeData()
	a.leaveUnseen()
	a.conclude(coverage)
	a.illustrate()
}

// find files a finding under a check.
func (a *acceptance) find(check string, f report.Finding) {
	if a.report.Findings = append(a.report.Findings, f); f.Severity == report.SeverityFail {
		a.failed[check] = append(a.failed[check], f.Message)
	}
}

// leave notes what keeps a check from passing.
func (a *acceptance) leave(check, what string, hosts ...string) {
	a.open[check], a.doubted = append(a.open[check], what), append(a.doubted, hosts...)
	a.report.Untested = append(a.report.Untested, what)
}

func (a *acceptance) hasCulprit(e blame.Edge) bool { return a.culprits[e.Src] || a.culprits[e.Dst] }

// blamed reports whether a finding so far fails the host.
func (a *acceptance) blamed(host int) bool {
	return slices.ContainsFunc(a.report.Findings, func(f report.Finding) bool {
		return f.Severity == report.SeverityFail && slices.Contains(f.Hosts, a.Hosts[host])
	})
}

// cover counts who was measured with whom, and returns a sentence on it.
func (a *acceptance) cover() string {
	n, covered := len(a.Hosts), 0
	a.partners = make([]int, n)
	for src := range n {
		for dst := range src {
			if a.Covered(blame.Edge{Src: src, Dst: dst}) {
				covered++
				a.partners[src]++
				a.partners[dst]++
			}
		}
	}
	var missed []string
	for host, partners := range a.partners {
		if partners == 0 {
			missed = append(missed, a.Hosts[host])
		}
	}
	pairs := n * (n - 1) / 2
	if missed != nil || n < 2 {
		a.leave(checkBandwidth, words.Pick(n < 2, "the network: fewer than two hosts were heard from", "the network of "+notation.Compress(missed)), missed...)
		for _, check := range []string{checkLatency, checkLoss, checkErrors, checkIntegrity, checkAgreement, checkContact} {
			a.open[check] = a.open[checkBandwidth]
		}
	}
	if covered < pairs {
		a.report.Untested = append(a.report.Untested, fmt.Sprintf("%d of the %d pairs of hosts", pairs-covered, pairs))
	}
	return fmt.Sprintf("Measured %d of %s and %d of %s, in both directions.", n-len(missed), words.Count(n, "host"), covered, words.Count(pairs, "pair"))
}

func (a *acceptance) judgeLoad() {
	loads := curves.Of(a.run, results.PurposeLoad)
	for _, kernel := range []string{catalog.Reduce.Name, catalog.ManyToOne.Name, catalog.Alltoall.Name} {
		if !slices.ContainsFunc(loads, func(c *curves.Curve) bool { return c.Kernel == kernel }) {
			a.leave(checkLoad, kernel+" under load")
		}
	}
	var rows []report.Row
	for _, s := range curves.AllSpots(loads) {
		rows = append(rows, report.Row{s.Kernel, s.Ranks, words.Size(s.Bytes), s.Count, s.Min, s.Median, s.Max, s.Stalls, s.Drops(s.Traffic)})
	}
	if rows != nil {
		a.report.Sections = append(a.report.Sections, report.Section{
			Title: "Under load", Table: report.WithoutEmpty([]string{"pattern", "hosts", "size", "samples", "min us", "median us", "max us", "stalls", "drops"}, rows),
		})
	}
	all, lossy := curves.AllSpots(loads), curves.Spots(loads, curves.Spot.Overflows)
	f := report.Finding{
		Kind: report.Stall, Evidence: curves.WorstStalls(all),
		Message: "repetitions stall under load, and no counter shows a queue overflowing.",
		Next:    "Look at flow control, and at what else runs on the hosts.",
	}
	// Hosts that lose packets sit the load out. A link that does would be taken for congestion.
	if lossy != nil && a.diagnosis.Loss.Links == nil {
		f = report.Finding{
			Kind: report.Congestion, Severity: report.SeverityWarn,
			Evidence: curves.LossEvidence(lossy), Next: curves.CongestionRemedy(lossy),
			Message: fmt.Sprintf("congestion: packets are dropped under load (%s), and not between the same hosts when idle.", words.List(lossy, func(s curves.Spot) string { return s.Kernel })),
		}
	}
	if limit, t := a.limits.MaxLoadStallsShare, curves.TotalsOf(all); limit != nil && (float64(t.Stalls) > *limit*float64(t.Samples) || *limit == 0 && f.Kind == report.Congestion) {
		f.Severity = report.SeverityFail
		f.Message += fmt.Sprintf(" %d of %d repetitions stalled, and the spec allows %s.", t.Stalls, t.Samples, words.Percent(*limit))
	}
	if f.Severity != "" {
		a.find(checkLoad, f)
	}
}

func (a *acceptance) conclude(coverage string) {
	r := a.report
	if !a.run.Complete() {
		a.leave(checkLoad, "whatever would have followed: the run was cut short", a.Hosts...)
	}
	r.Verdict = report.Pass
	for _, check := range []string{checkContact, checkAgreement, checkLatency, checkBandwidth, checkLoss, checkErrors, checkUplinks, checkLoad, checkIntegrity} {
		c := report.Check{Name: check, Verdict: report.Pass}
		switch {
		case a.failed[check] != nil:
			c.Verdict, c.Detail, r.Verdict = report.Fail, strings.Join(a.failed[check], "\n"), report.Fail
		case a.open[check] != nil:
			c.Verdict, c.Detail = report.Incomplete, "not tested: "+strings.Join(a.open[check], "; ")
			r.Verdict = words.Pick(r.Verdict == report.Fail, report.Fail, report.Incomplete)
		case check == checkUplinks && a.diagnosis.Groups == nil:
			continue
		}
		r.Checks = append(r.Checks, c)
	}
	var bad []string
	unsure := map[string]bool{}
	for _, f := range r.Findings {
		if f.Severity == report.SeverityFail {
			bad, a.doubted = append(bad, f.Hosts...), slices.Concat(a.doubted, f.Hosts, f.Suspects)
		}
	}
	for _, host := range a.doubted {
		unsure[host] = true
	}
	good := slices.DeleteFunc(slices.Clone(a.Hosts), func(host string) bool { return unsure[host] })
	r.GoodHosts, r.BadHosts = new(notation.Compress(good)), new(notation.Compress(bad))
	bad = words.Distinct(bad)
	r.Headline = []string{fmt.Sprintf("Of %s, %d passed, %d failed and %d are in doubt. %s", words.Count(len(a.Hosts), "host"), len(good), len(bad), len(a.Hosts)-len(good)-len(bad), coverage)}
	if len(a.Hosts) == 0 {
		r.Headline = []string{"No host was judged: the ranks never all made contact."}
	}
	if rate, pace := a.diagnosis.Rate.Typical, a.diagnosis.Pace.Typical; rate > 0 && pace > 0 {
		r.Headline = append(r.Headline, fmt.Sprintf("A typical link carries %s MB/s, with a latency of %s.", words.Number(rate), words.Duration(1/pace)))
	}
	if r.Verdict == report.Pass {
		r.Headline = append(r.Headline, a.missable())
	}
	if r.Verdict == report.Pass && slices.Min(a.corruption.Checked) > 0 {
		r.Headline = append(r.Headline, "It could have missed wrong data in up to "+
			curves.MissedOneIn(slices.Min(a.corruption.Checked))+" to or from a host.")
	}
}

// missable says how much loss the small round trips could have missed.
func (a *acceptance) missable() string {
	ofHost, ofPair := math.Inf(1), math.Inf(1)
	for src := range a.Hosts {
		total := 0.0
		for dst := range a.Hosts {
			if trips := float64(a.Trips(blame.Edge{Src: src, Dst: dst})); trips > 0 {
				total, ofPair = total+trips, min(ofPair, trips)
			}
		}
		ofHost = min(ofHost, total)
	}
	return fmt.Sprintf("It could have missed a packet loss of up to %s on a host, and of up to %s on a single measured link.", words.Percent(stats.Missable(ofHost)), words.Percent(stats.Missable(ofPair)))
}

// links yields each measured direction's best figures, which are what the verdict rests on.
func (a *acceptance) links(yield func(report.Row) bool) {
	for src, from := range a.Hosts {
		for dst, to := range a.Hosts {
			e := blame.Edge{Src: src, Dst: dst}
			if (a.Trips(e) > 0 || a.Rate(e) > 0) && !yield(report.Row{from, to, report.Figure(a.Latency(e)), report.CellIf(a.Rate(e) > 0, a.Rate(e))}) {
				return
			}
		}
	}
}

// illustrate adds the matrices, with each link's best figure.
func (a *acceptance) illustrate() {
	rates, latencies := report.NewHeatmap("Bandwidth", "MB/s", a.Hosts, false), report.NewHeatmap("Latency", "us", a.Hosts, true)
	for src := range a.Hosts {
		for dst := range a.Hosts {
			e := blame.Edge{Src: src, Dst: dst}
			if a.Rate(e) > 0 {
				rates.Worsen(src, dst, float32(a.Rate(e)))
			}
			if a.Trips(e) > 0 && src != dst {
				latencies.Worsen(src, dst, float32(a.Latency(e)))
			}
		}
	}
	if a.diagnosis.Rate.Typical > 0 {
		a.report.Sections = slices.Insert(a.report.Sections, 0,
			report.Section{Title: rates.Title, Heat: report.Scaled(rates)}, report.Section{Title: latencies.Title, Heat: report.Scaled(latencies)})
	}
}

// Baseline returns the limits that an earlier acceptance or all-pairs run sets: nine tenths of its typical rate, and one and a half times its latency.
func Baseline(run *results.Run) (results.Limits, error) {
	d := blame.Read(run).Diagnose(results.Limits{})
	if !(d.Rate.Typical > 0 && d.Pace.Typical > 0) {
		return results.Limits{}, fmt.Errorf("%s has no bandwidth and latency between hosts: a baseline is a result of accept or allpairs", run.Name)
	}
	return results.Limits{TypicalMBPerS: 0.9 * d.Rate.Typical, TypicalLatencyUs: 1.5 / d.Pace.Typical}, nil
}
