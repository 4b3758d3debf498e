package balance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"commbench/results"
	"commbench/results/report"
)

// lockStep returns a run of 64 s, in which each rank computes for its share of every second, and then waits.
// There are that many ranks on each host.
func lockStep(perHost int, shares ...float64) *results.Profile {
	const seconds = results.ProfileSlices
	p := &results.Profile{Ranks: len(shares), Jobs: 1, Timed: true, Seconds: seconds, SliceSeconds: 1}
	for rank, share := range shares {
		inMPI := seconds * (1 - share)
		p.Seen = append(p.Seen, results.RankProfile{
			Rank:       rank,
			Host:       fmt.Sprint("n", rank/perHost),
			Seconds:    seconds,
			MPISeconds: inMPI,
			Functions:  []results.FunctionCount{{Name: "MPI_Reduce", Calls: 1000, Seconds: inMPI}},
			Sites: []results.SiteCount{
				{Function: "MPI_Reduce", Site: "solver.c:88", Calls: 1000, Seconds: inMPI, To: seconds},
			},
			Slices: &results.Slices{Busy: evenly(share), Ended: seconds, ProbeSeconds: 1e-6},
		})
	}
	return p
}

func evenly(share float64) []uint16 {
	return slices.Repeat([]uint16{uint16(share * results.WholeSlice)}, results.ProfileSlices)
}

// withSerialStretch has one rank compute alone from one second to another.
func withSerialStretch(p *results.Profile, busyRank, from, to int) *results.Profile {
	for _, rank := range p.Seen {
		clear(rank.Slices.Busy[from:to])
	}
	copy(p.Seen[busyRank].Slices.Busy[from:to], evenly(1))
	return p
}

func reportOn(p *results.Profile) *report.Report {
	r := &report.Report{}
	Report(r, p, "")
	return r
}

// expectLate checks the late ranks, and that the report has each phrase.
func expectLate(t *testing.T, p *results.Profile, want []int, phrases ...string) *report.Report {
	t.Helper()
	r := reportOn(p)
	var late []int
	texts := slices.Concat(r.Conclusions, r.Untested)
	for _, finding := range r.Findings {
		late = append(late, finding.Ranks...)
		texts = slices.Concat(texts, []string{finding.Message}, finding.Evidence)
	}
	text := strings.Join(texts, "\n")
	if !slices.Equal(late, want) || len(want)+len(phrases) == 0 && text != "" {
		t.Errorf("the late ranks are %v, want %v: %s", late, want, text)
	}
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in: %s", phrase, text)
		}
	}
	return r
}

func TestTheLateRankIsNamedWithItsSiteAndTheGain(t *testing.T) {
	expectLate(t, lockStep(4, 0.25, 0.25, 1, 0.25), []int{2},
		"rank 2 on n0 computes 4 times as long as the others; they wait for it in MPI_Reduce at solver.c:88.",
		"Balance would gain up to 36.0 s, 56% of the run.", "It has more work, since other ranks on n0 keep pace.")
}

func TestWhichRanksAreLate(t *testing.T) {
	many := func(last float64) []float64 { return append(slices.Repeat([]float64{0.9}, 999), last) }
	for name, c := range map[string]struct {
		shares []float64
		late   []int
	}{
		"balanced":                      {[]float64{0.9, 0.95, 1, 0.92}, nil},
		"an idle master":                {[]float64{0.01, 1, 1, 1}, nil},
		"mostly communication":          {[]float64{0.02, 0.02, 0.04, 0.02}, nil},
		"a worker":                      {[]float64{0.01, 0.75, 1, 0.75}, []int{2}},
		"one that also waits":           {[]float64{0.25, 0.35, 1, 0.25, 0.25}, []int{2}},
		"two, the worst first":          {[]float64{0.5, 0.9, 1, 0.5, 0.5}, []int{2, 1}},
		"all the work":                  {[]float64{1, 0, 0, 0}, []int{0}},
		"a little, among many":          {many(0.98), []int{999}},
		"too little, even among many":   {many(0.92), nil},
		"the same little, among a few":  {[]float64{0.9, 0.9, 0.98}, nil},
		"alone, with nobody to wait on": {[]float64{1}, nil},
	} {
		t.Run(name, func(t *testing.T) { expectLate(t, lockStep(8, c.shares...), c.late) })
	}
}

func TestAnIdleMasterTakesNoShareOfTheWork(t *testing.T) {
	expectLate(t, lockStep(4, 0, 0.7, 1, 0.7), []int{2}, "gain up to 12.8 s")
}

func TestCauses(t *testing.T) {
	expectSuspect := func(r *report.Report, want ...string) {
		t.Helper()
		if finding := r.Findings[0]; !slices.Equal(finding.Suspects, want) || finding.Hosts != nil {
			t.Error(finding)
		}
	}
	expectSuspect(expectLate(t, lockStep(1, 0.5, 1, 0.5), []int{1}, "more work, unless the memory or disk of n1"))
	expectSuspect(expectLate(t, lockStep(2, 0.5, 0.5, 1, 1), []int{2, 3}, "All 2 ranks on n1 are slow"), "n1")

	slow := lockStep(1, 0.5, 1, 0.5)
	slow.Seen[1].Slices.ProbeSeconds *= 2
	expectSuspect(expectLate(t, slow, []int{1}, "on n1 takes 100% longer", "gain up to 32.0 s"), "n1")

	// A slow processor does not make a sleep longer.
	slow.Seen[1].Slices.AsleepSeconds = 60
	expectSuspect(expectLate(t, slow, []int{1}, "It has more work", "waits for files in 94% of that time"))
	slow.Seen[1].Slices.AsleepSeconds = 0

	// A processor that is a little slow does not explain twice the time.
	slow.Seen[1].Slices.ProbeSeconds = 1.15e-6
	expectSuspect(expectLate(t, slow, []int{1}, "takes 15% longer for the same arithmetic, which is not"))

	shared := lockStep(1, 0.5, 1, 0.5)
	shared.Seen[1].Slices.Preempted = evenly(0.5)
	expectSuspect(expectLate(t, shared, []int{1}, "for 50% of that time, something else on n1 has its core"), "n1")
}

func TestChanceAmongRanksThatShareCoresNamesNobody(t *testing.T) {
	p := lockStep(4, 0.7, 0.7, 0.9, 0.7)
	for rank, share := range []float64{0.3, 0.3, 0.5, 0.3} {
		p.Seen[rank].Slices.Preempted = evenly(share)
	}
	expectLate(t, p, nil)
}

func TestStartUpAndEndingAreToldFromTheSteadyPart(t *testing.T) {
	expectLate(t, withSerialStretch(lockStep(4, 1, 1, 1, 1), 0, 0, 50), nil, "In the start-up", "for rank 0 on n0")
	expectLate(t, withSerialStretch(lockStep(4, 0.75, 0.75, 1, 0.75), 0, 0, 50), []int{2},
		"33% longer", "of the steady part", "In the start-up")
	expectLate(t, withSerialStretch(lockStep(4, 0.25, 1, 0.25, 0.25), 1, 0, 30), []int{1}, "4 times", "start-up")

	ending := withSerialStretch(lockStep(4, 1, 1, 1, 1), 3, 40, 64)
	for _, rank := range ending.Seen {
		rank.Sites[0].To = 40
		if rank.Rank != 3 {
			rank.Slices.Ended = 40
		}
	}
	expectLate(t, ending, nil,
		"In the ending, which takes 24.0 s, the others wait 24.0 s for rank 3 on n0 in MPI_Finalize")
}

func TestRanksThatRunAheadOfASlowStartDoNotHideIt(t *testing.T) {
	p := withSerialStretch(lockStep(4, 1, 1, 1, 1), 0, 6, 42)
	expectLate(t, p, nil, "In the start-up", "for rank 0 on n0")

	checkpoint := withSerialStretch(lockStep(4, 1, 1, 1, 1), 0, 30, 45)
	if r := expectLate(t, checkpoint, []int{0}); r.Conclusions != nil {
		t.Error(r.Conclusions)
	}
}

func TestAWaitForTheStartUpDoesNotHideTheSite(t *testing.T) {
	p := withSerialStretch(lockStep(4, 0.75, 0.75, 1), 0, 0, 50)
	for rank, seconds := range []float64{3.5, 53.5, 50} {
		p.Seen[rank].Sites[0].Seconds = seconds
	}
	expectLate(t, p, []int{2}, "they wait for it in MPI_Reduce at solver.c:88.")
}

func TestRanksThatRunAheadWaitAtTheEnd(t *testing.T) {
	p := lockStep(4, 0.25, 1, 1, 1)
	for _, rank := range p.Seen[2:] {
		clear(rank.Slices.Busy[16:])
		rank.Slices.Ended = 16
		rank.Sites[0].To = 16
	}
	expectLate(t, p, []int{1}, "they wait for it in MPI_Reduce at solver.c:88 and in MPI_Finalize.")
}

func TestARankThatReportedLastIsNotLateForThat(t *testing.T) {
	p := lockStep(4, 1, 1, 1)
	for _, rank := range p.Seen[:2] {
		clear(rank.Slices.Busy[32:])
		rank.Slices.Ended = 32
		rank.Slices.CutShort = true
	}
	expectLate(t, p, nil)
}

func TestWhatCannotBeSeenNamesNobody(t *testing.T) {
	threaded := lockStep(4, 0.5, 1, 0.5)
	threaded.Seen[0].Slices.Threaded = true
	expectLate(t, threaded, nil, "several threads")

	untimed := lockStep(4, 0.5, 1, 0.5)
	untimed.Timed = false
	expectLate(t, untimed, nil)
}

func TestAProfileWithoutSlicesIsJudgedAsAWhole(t *testing.T) {
	p := lockStep(4, 0.5, 1, 0.5)
	p.SliceSeconds = 0
	for i := range p.Seen {
		p.Seen[i].Slices = nil
		p.Seen[i].Sites = nil
	}
	expectLate(t, p, []int{1}, "they wait for it in MPI_Reduce.", "cannot tell more work from a slow host")
}

func TestTheOverloadedRankAloneIsNamed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shares := rapid.SliceOfN(rapid.Float64Range(0.7, 0.73), 2, 100).Draw(t, "shares")
		startUp := rapid.IntRange(0, 48).Draw(t, "start-up")
		run := func() *report.Report { return reportOn(withSerialStretch(lockStep(8, shares...), 0, 0, startUp)) }
		if r := run(); len(r.Findings) > 0 {
			t.Fatal(r.Findings)
		}

		culprit := rapid.IntRange(0, len(shares)-1).Draw(t, "culprit")
		shares[culprit] *= 1.3
		if r := run(); len(r.Findings) != 1 || !slices.Equal(r.Findings[0].Ranks, []int{culprit}) {
			t.Fatal(r.Findings)
		}
	})
}

func TestThePartsCoverTheRunOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := lockStep(2, 0, 0, 0)
		for _, rank := range p.Seen {
			values := rapid.SliceOfN(rapid.Uint16Max(results.WholeSlice), results.ProfileSlices, results.ProfileSlices)
			rank.Slices.Busy = values.Draw(t, "busy")
			rank.Sites[0].From = rapid.Float64Range(0, 1e9).Draw(t, "from")
			rank.Sites[0].To = rapid.Float64Range(0, 1e9).Draw(t, "to")
		}
		end := 0.0
		for _, part := range Parts(p) {
			if part.From != end || part.To <= part.From {
				t.Fatal(Parts(p))
			}
			end = part.To
		}
		if text := fmt.Sprint(reportOn(p)); end != p.Seconds || strings.Contains(text, "NaN") {
			t.Fatal(Parts(p), text)
		}
	})
}
