package accept_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"commbench/results"
	"commbench/results/report"
)

// withSpell plants a fault from some time on, and mends it after 10 s.
func withSpell(f *fabric, from time.Duration, plant func(*fabric)) *fabric {
	f.BeforeStep = func(elapsed time.Duration) time.Duration {
		f.Sends, f.Receives, f.Loss, f.Links, f.Latency = nil, nil, nil, nil, nil
		if elapsed >= from && elapsed < from+10*time.Second {
			plant(f)
		}
		// A step then takes as long as it does on a real cluster.
		return 200 * time.Millisecond
	}
	return f
}

func burnIn(t *testing.T, f *fabric, duration time.Duration) *results.Run {
	t.Helper()
	f.Began = time.Now()
	p := planner{Duration: duration, Began: f.Began}
	return measureFor(t, f, p, results.Acceptance{DurationS: duration.Seconds()})
}

func TestEverySpellOfTenSecondsIsNamedWithItsTime(t *testing.T) {
	spacing := 1700 * time.Millisecond
	if testing.Short() {
		spacing *= 14
	}
	for name, c := range map[string]struct {
		want  string
		plant func(*fabric)
	}{
		"a fifth slower": {"slow-host:n0002", func(f *fabric) { f.Sends = factors{2: 0.8} }},
		"a hundredth":    {"slow-host:n0002", func(f *fabric) { f.Receives = factors{2: 0.01} }},
		"loss":           {"packet-loss:n0002", func(f *fabric) { f.Loss = factors{2: 0.05} }},
	} {
		for _, hosts := range []int{3, 7, 8} {
			for from := time.Second; from < 45*time.Second; from += spacing {
				t.Run(fmt.Sprint(name, ",", hosts, ",", from), func(t *testing.T) {
					f := withSpell(&fabric{Hosts: hosts, Seed: uint64(from)}, from, c.plant)
					run := burnIn(t, f, 90*time.Second)
					r := reportOf(run)
					expect(t, r, report.Fail, c.want)
					expectWindow(t, r, run.Header.Started.Add(from))
				})
			}
		}
	}
}

func expectWindow(t *testing.T, r *report.Report, began time.Time) {
	t.Helper()
	const slack = 6 * time.Second
	if len(r.Findings) == 0 {
		return
	}
	f := r.Findings[0]
	// The survey goes on without a host that loses many packets, so the end of its spell may not be seen.
	endsEarly := f.Kind == report.PacketLoss && f.To.Before(began.Add(10*time.Second))
	isClose := f.From.Sub(began).Abs() < slack && (endsEarly || f.To.Sub(began.Add(10*time.Second)).Abs() < slack)
	// What the survey has found before the watch did has the survey's own time.
	isOfSurvey := mentions(f.Evidence, "that happened") && f.From.Before(began) && f.To.After(began)
	if !isClose && !isOfSurvey {
		t.Errorf("it began at %s: %+v", began, f)
	}
}

func TestASpellIsPutDownToNoMoreThanItShows(t *testing.T) {
	const from = time.Minute
	everyHost := func(f *fabric) { f.Sends = factors{0: 0.5, 1: 0.5, 2: 0.5, 3: 0.5, 4: 0.5, 5: 0.5} }
	r := reportOf(burnIn(t, withSpell(&fabric{Hosts: 6}, from, everyHost), 2*from))
	expect(t, r, report.Fail, "below-expected:")

	link := func(f *fabric) { f.Links = map[[2]int]float64{{2, 3}: 0.5} }
	r = reportOf(burnIn(t, withSpell(&fabric{Hosts: 6}, from, link), 2*from))
	expect(t, r, report.Fail, "slow-link:?n[0002-0003]")

	one := func(f *fabric) { f.Sends = factors{1: 0.5} }
	r = reportOf(burnIn(t, withSpell(&fabric{Hosts: 2}, from, one), 2*from))
	expect(t, r, report.Fail, "slow-link:?n[0000-0001]")

	two := func(f *fabric) { f.Sends = factors{2: 0.5, 3: 0.3} }
	r = reportOf(burnIn(t, withSpell(&fabric{Hosts: 8}, from, two), 2*from))
	expect(t, r, report.Fail, "slow-host:n0002", "slow-host:n0003")

	late := func(f *fabric) { f.Latency = func(_, _ int) float64 { return 10 } }
	expect(t, reportOf(burnIn(t, withSpell(&fabric{Hosts: 6}, from, late), 2*from)), report.Pass)
}

func TestALongBurnInKeepsLittle(t *testing.T) {
	duration := 12 * time.Hour
	if testing.Short() {
		duration = 20 * time.Minute
	}
	// This host is slow for 10 s of every minute.
	f := &fabric{Hosts: 8, Seed: 1}
	f.BeforeStep = func(elapsed time.Duration) time.Duration {
		f.Sends = factors{4: []float64{1, 1, 1, 1, 1, 0.3}[elapsed/(10*time.Second)%6]}
		return 200 * time.Millisecond
	}
	run := burnIn(t, f, duration)
	r := reportOf(run)
	expect(t, r, report.Fail, "slow-host:n0004")
	want := fmt.Sprint("and ", int(duration.Minutes())-1, " more times")
	if !strings.Contains(r.Findings[0].Message, want) {
		t.Error(r.Findings[0].Message)
	}
	if watch := run.Last(); roundsOf(run) > 200 || len(watch.Watches) > 700 || len(watch.Spells) > 8 {
		t.Error(roundsOf(run), len(watch.Watches), len(watch.Spells))
	}
}

func TestAHealthyFatTreeHasNoSpell(t *testing.T) {
	for seed := range seeds(5) {
		r := reportOf(burnIn(t, withUplinks(inOrder(48, 16).shuffled(seed), 4, 1.6, seed), 5*time.Minute))
		expect(t, r, report.Pass)
		hasDips := strings.Contains(fmt.Sprint(r.Findings), "too briefly")
		if hasDips || !mentions(r.Headline, "could have missed a host's spell of up to") {
			t.Error(r.Headline, r.Findings)
		}
	}
}

func TestABurnInOutlivesAHost(t *testing.T) {
	f := withSpell(&fabric{Hosts: 6}, 2*time.Minute, func(f *fabric) { f.Sends = factors{1: 0.5} })
	spell := f.BeforeStep
	f.BeforeStep = func(elapsed time.Duration) time.Duration {
		if elapsed > time.Minute {
			f.Dead = []int{0}
		}
		return spell(elapsed)
	}
	r := reportOf(burnIn(t, f, 3*time.Minute))
	expect(t, r, report.Fail, "unreachable:n0000", "slow-host:n0001")
	expectGood(t, r, "n[0002-0005]")
}

func TestAHostThatStaysBadIsNamedOnce(t *testing.T) {
	for want, f := range map[string]*fabric{
		"slow-host:n0003":   {Hosts: 6, Sends: factors{3: 0.1}},
		"packet-loss:n0003": {Hosts: 6, Loss: factors{3: 0.02}},
		"corruption:n0003":  {Hosts: 6, WrongData: factors{3: 0.01}},
	} {
		r := reportOf(burnIn(t, f, 5*time.Minute))
		expect(t, r, report.Fail, want)
		if mentions(r.Untested, "the whole duration") {
			t.Error(want, r.Untested)
		}
	}
}

func TestABurnInThatIsStoppedIsNoPass(t *testing.T) {
	run := burnIn(t, &fabric{Hosts: 4}, time.Minute)
	run.Header.Acceptance.DurationS *= 2
	r := reportOf(run)
	expect(t, r, report.Incomplete)
	if !mentions(r.Untested, "of its 120 seconds") {
		t.Error(r.Untested)
	}
}

func TestDipsThatAreTooShortToConfirmAreMentioned(t *testing.T) {
	f := &fabric{Hosts: 8, Seed: 1}
	steps := 0
	f.BeforeStep = func(elapsed time.Duration) time.Duration {
		steps++
		f.Sends = nil
		if elapsed > time.Minute && steps%13 == 0 {
			f.Sends = factors{4: 0.3}
		}
		return 200 * time.Millisecond
	}
	r := reportOf(burnIn(t, f, 5*time.Minute))
	expect(t, r, report.Pass)
	expectOnlySuspect(t, r, "n0004")
}
