package contrast

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"commbench/results"
)

// noises draw how far a time is from its usual value, on a logarithmic scale.
var noises = map[string]func(*rand.Rand) float64{
	"normal": (*rand.Rand).NormFloat64,
	"skewed": (*rand.Rand).ExpFloat64,
	"outliers": func(random *rand.Rand) float64 {
		if random.IntN(20) == 0 {
			return 20
		}
		return random.NormFloat64()
	},
}

// A machine makes up launches.
type machine struct {
	sizes  int
	noise  func(*rand.Rand) float64
	spread float64
	// shared is the part of the noise that all sizes of a launch have in common.
	shared float64
}

// sides returns one side for each factor, whose times are that factor times the usual ones.
func (m machine) sides(random *rand.Rand, launches int, factors ...float64) []Side {
	sides := make([]Side, len(factors))
	for i, factor := range factors {
		for range launches {
			sides[i].add(m.launch(random, factor))
		}
	}
	return sides
}

func (m machine) launch(random *rand.Rand, factor float64) Times {
	common := m.noise(random)
	times := Times{}
	for i := range m.sizes {
		noise := m.shared*common + (1-m.shared)*m.noise(random)
		times[keyAt(8<<(3*i))] = factor * math.Exp(m.spread*noise)
	}
	return times
}

// finalRows looks at the launches as a live comparison does, and stops at the first look that decides it.
func finalRows(sides []Side, rules results.Comparison, design Design) []Row {
	var rows []Row
	for _, rounds := range rules.Looks {
		soFar := slices.Clone(sides)
		for i := range soFar {
			soFar[i].Launches = soFar[i].Launches[:rounds]
		}
		rows = Compare(soFar, rules, design)
		if Decided(rows, rules) {
			break
		}
	}
	return rows
}

// showsDifference also counts a false difference that is so small that the margin hides it.
func showsDifference(r Row) bool { return r.Low > 1 || r.High < 1 }

// countFalseDifferences compares equal sides many times, and counts the comparisons that tell them apart anywhere.
func (m machine) countFalseDifferences(random *rand.Rand, trials, sides int, looks []int, design Design) int {
	rules := results.Comparison{Margin: 0.05, Looks: looks}
	equal := slices.Repeat([]float64{1}, sides)
	count := 0
	for range trials {
		rows := finalRows(m.sides(random, slices.Max(looks), equal...), rules, design)
		if slices.ContainsFunc(rows, showsDifference) {
			count++
		}
	}
	return count
}

// mostByChance is the count that an error rate of Alpha exceeds in at most one test of a thousand.
func mostByChance(trials int) int {
	errors := distuv.Binomial{N: float64(trials), P: Alpha}
	most := 0
	for errors.Survival(float64(most)) > 0.001 {
		most++
	}
	return most
}

func TestFalseDifferencesStayWithinAlpha(t *testing.T) {
	trials := 600
	if testing.Short() {
		trials = 30
	}
	for name, noise := range noises {
		m := machine{sizes: 4, noise: noise, spread: 0.1, shared: 0.3}
		random := rand.New(rand.NewPCG(1, 1))
		for plan, count := range map[string]int{
			"three looks": m.countFalseDifferences(random, trials, 2, []int{8, 20, 48}, Paired),
			"three sides": m.countFalseDifferences(random, trials, 3, []int{8}, Paired),
			"few saved":   m.countFalseDifferences(random, trials, 2, []int{3}, Unpaired),
			"many saved":  m.countFalseDifferences(random, trials, 2, []int{20}, Unpaired),
		} {
			t.Logf("%s noise, %s: %d of %d", name, plan, count, trials)
			if count > mostByChance(trials) {
				t.Errorf("%s noise, %s: %d of %d comparisons had a false difference", name, plan, count, trials)
			}
		}
	}
}

// Each case is a whole comparison of a kind that is drawn afresh, so the errors are counted over all of them.
func TestFalseDifferencesStayWithinAlphaForAnyShapeOfComparison(t *testing.T) {
	shapes := rapid.Custom(func(t *rapid.T) func(*rand.Rand) int {
		m := machine{
			sizes:  rapid.IntRange(1, 8).Draw(t, "sizes"),
			noise:  noises[rapid.SampledFrom([]string{"normal", "skewed", "outliers"}).Draw(t, "noise")],
			spread: rapid.Float64Range(0.01, 0.5).Draw(t, "spread"),
			shared: rapid.Float64Range(0, 1).Draw(t, "shared"),
		}
		sides := rapid.IntRange(2, 4).Draw(t, "sides")
		looks := rapid.SampledFrom([][]int{{2}, {3}, {5}, {12}, {5, 10, 20}}).Draw(t, "looks")
		design := rapid.SampledFrom([]Design{Paired, Unpaired}).Draw(t, "design")
		return func(random *rand.Rand) int { return m.countFalseDifferences(random, 1, sides, looks, design) }
	})
	trials := 2000
	if testing.Short() {
		trials = 200
	}
	random := rand.New(rand.NewPCG(2, 2))
	count := 0
	for seed := range trials {
		count += shapes.Example(seed)(random)
	}
	t.Logf("%d of %d", count, trials)
	if count > mostByChance(trials) {
		t.Errorf("%d of %d comparisons had a false difference", count, trials)
	}
}

func TestARealSlowDownIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	m := machine{sizes: 4, noise: noises["normal"], spread: 0.05}
	rules := results.Comparison{Margin: 0.05, Looks: []int{8, 20, 48}}
	for range 20 {
		for _, row := range finalRows(m.sides(random, 48, 1, 1.1), rules, Paired) {
			if row.Verdict != Slower {
				t.Fatalf("%+v", row)
			}
		}
	}
}
