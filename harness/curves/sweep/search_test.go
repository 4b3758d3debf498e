package sweep

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"commbench/harness/curves/jump"
	"commbench/harness/plan"
	"commbench/harness/stats"
	"commbench/results"
)

// A noisyMachine runs a made-up library, at a speed that changes from one moment to the next.
type noisyMachine struct {
	random *rand.Rand
	// ns is the library's true time, and slowdown is the machine's present factor on it.
	ns       func(bytes int64) float64
	slowdown float64
}

func (m *noisyMachine) measure(bytes int64) float64 {
	if m.random.IntN(12) == 0 {
		m.slowdown = 1 + m.random.Float64()
	}
	return m.slowdown * m.ns(bytes) * math.Exp(0.03*m.random.NormFloat64())
}

func (m *noisyMachine) sweep() (curve []plan.Step) {
	for bytes := int64(1); bytes <= 1<<22; bytes *= 2 {
		var times []float64
		for range passes {
			times = append(times, m.measure(bytes))
			m.slowdown = 1 + 0.2*m.random.Float64()
		}
		curve = append(curve, plan.Step{Bytes: bytes, Expected: time.Duration(stats.Median(times))})
	}
	return curve
}

func (m *noisyMachine) alternate(turns *plan.Turns) *results.Alternation {
	a := &results.Alternation{Sizes: turns.Sizes}
	for range turns.Count {
		var turn []float64
		for _, bytes := range turns.Sizes {
			turn = append(turn, m.measure(bytes))
		}
		a.TurnsNs = append(a.TurnsNs, turn)
	}
	return a
}

func stepsFound(random *rand.Rand, ns func(bytes int64) float64) []jump.Gap {
	machine := &noisyMachine{random: random, ns: ns, slowdown: 1}
	launch := &results.Launch{}
	do := func(step plan.Step) bool {
		launch.Alternations = append(launch.Alternations, machine.alternate(step.Turns))
		return true
	}
	stepSearch{launch: launch, curve: machine.sweep(), do: do}.run()
	return jump.Confirmed(launch.Alternations)
}

func smoothNs(bytes int64) float64 { return 2000 + float64(bytes)/25 }

// withStepAfter adds a handshake to the messages that are larger than the limit.
func withStepAfter(limit int64) func(bytes int64) float64 {
	return func(bytes int64) float64 {
		if bytes > limit {
			return smoothNs(bytes) + 3000
		}
		return smoothNs(bytes)
	}
}

func TestStepsAreFoundToTheByteAndNeverInvented(t *testing.T) {
	const trials = 300
	random := rand.New(rand.NewPCG(1, 1))
	found := 0
	for range trials {
		if steps := stepsFound(random, smoothNs); steps != nil {
			t.Fatalf("a smooth curve has the steps %v", steps)
		}
		limit := 16 + random.Int64N(20000)
		for _, step := range stepsFound(random, withStepAfter(limit)) {
			if step.Below.Bytes != limit {
				t.Fatalf("got %v, want a step after %d bytes", step, limit)
			}
			found++
		}
	}
	if found < trials*95/100 {
		t.Errorf("%d of %d steps were found", found, trials)
	}
}

func TestABendInTheCurveIsSearchedOnce(t *testing.T) {
	const cacheBytes = 2 << 20
	outgrowsCache := func(bytes int64) float64 { return smoothNs(bytes) + float64(max(0, bytes-cacheBytes))/10 }
	machine := &noisyMachine{random: rand.New(rand.NewPCG(1, 1)), ns: outgrowsCache, slowdown: 1}
	searches := 0
	launch := &results.Launch{}
	do := func(step plan.Step) bool {
		exact := &results.Alternation{Sizes: step.Turns.Sizes, TurnsNs: [][]float64{nil}}
		for _, bytes := range exact.Sizes {
			exact.TurnsNs[0] = append(exact.TurnsNs[0], outgrowsCache(bytes))
		}
		if exact.Sizes[0] == cacheBytes && exact.Sizes[2] == 2*cacheBytes {
			searches++
		}
		launch.Alternations = append(launch.Alternations, exact)
		return true
	}
	stepSearch{launch: launch, curve: machine.sweep(), do: do}.run()
	if steps := jump.Confirmed(launch.Alternations); searches != 1 || steps != nil {
		t.Errorf("%d searches found %v", searches, steps)
	}
}

func TestOnlyACollapseIsSearchedAmongMessagesThatHideAHandshake(t *testing.T) {
	const quickestNs = 1000
	gap := func(belowNs, aboveNs float64) jump.Gap {
		below := jump.Sample{Bytes: 1 << 20, Ns: belowNs}
		return jump.Gap{Below: below, Above: jump.Sample{Bytes: 2 << 20, Ns: aboveNs}}
	}
	for gap, want := range map[jump.Gap]bool{
		gap(50e3, 150e3):  false,
		gap(200e3, 600e3): true,
		gap(200e3, 2e6):   false,
		gap(6e6, 60e6):    true,
	} {
		if got := hidesHandshake(gap, quickestNs); got != want {
			t.Errorf("%v: got %v", gap, got)
		}
	}
}
