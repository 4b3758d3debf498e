package contrast

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"commbench/harness/curves"
	"commbench/results"
	"commbench/results/report"
)

var fivePercent = results.Comparison{Margin: 0.05}

func keyAt(bytes int64) curves.Key {
	return curves.Key{Kernel: "pingpong", Ranks: 2, Bytes: bytes}
}

// steady is a side whose launches all have the same times, by size.
func steady(label string, launches int, us map[int64]float64) Side {
	times := Times{}
	for bytes, time := range us {
		times[keyAt(bytes)] = time
	}
	return Side{Label: label, Launches: slices.Repeat([]Times{times}, launches)}
}

// against compares a side with one that takes 1 us at each of its sizes.
func against(us map[int64]float64) []Row {
	ones := map[int64]float64{}
	for bytes := range us {
		ones[bytes] = 1
	}
	return Compare([]Side{steady("a", 8, ones), steady("b", 8, us)}, fivePercent, Paired)
}

func verdicts(rows []Row) []string {
	var all []string
	for _, row := range rows {
		all = append(all, fmt.Sprint(row.Sizes, " ", row.Verdict))
	}
	return all
}

func TestEachSizeAndEachRangeGetsAVerdict(t *testing.T) {
	rows := against(map[int64]float64{8: 0.5, 1024: 1.02, 1025: 1.3, 65537: 1})
	want := []string{
		"[8] faster", "[1024] same", "[1025] slower", "[65537] same",
		"[8 1024] faster", "[1025] slower", "[65537] same",
	}
	if got := verdicts(rows); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if tests := len(WithoutDuplicates(rows)); tests != 5 {
		t.Errorf("%d rows are tests of their own", tests)
	}
}

func TestOneLaunchDecidesNothing(t *testing.T) {
	sides := []Side{steady("a", 1, map[int64]float64{8: 1}), steady("b", 9, map[int64]float64{8: 100})}
	rows := Compare(sides, fivePercent, Unpaired)
	if row := rows[0]; row.Verdict != Inconclusive || row.HasInterval() || row.Launches != 1 {
		t.Errorf("%+v", row)
	}
	if Decided(rows, fivePercent) || Gate(rows, 0.05) != report.Incomplete {
		t.Error("one launch was enough")
	}
}

func TestASizeThatOneSideLacksIsAGap(t *testing.T) {
	sides := []Side{steady("a", 8, map[int64]float64{8: 1, 16: 1}), steady("b", 8, map[int64]float64{8: 1, 32: 1})}
	rows := WithoutDuplicates(Compare(sides, fivePercent, Paired))
	if got := verdicts(rows); !slices.Equal(got, []string{"[8] same"}) {
		t.Error(got)
	}
	if gaps := FindGaps(sides); gaps != (Gaps{Unmatched: 1}) {
		t.Error(gaps)
	}
}

func TestTheGate(t *testing.T) {
	for _, c := range []struct {
		ratio       float64
		allCompared bool
		want        report.Verdict
	}{
		{ratio: 0.5, allCompared: true, want: report.Pass},
		{ratio: 1.03, allCompared: true, want: report.Pass},
		{ratio: 1.05, allCompared: true, want: report.Incomplete},
		{ratio: 1.07, allCompared: true, want: report.Fail},
		{ratio: 1, want: report.Incomplete},
		{ratio: 2, want: report.Fail},
	} {
		rows := against(map[int64]float64{8: c.ratio, 1 << 20: 1})
		if got := JudgeGate(rows, 0.05, c.allCompared); got.Verdict != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	if verdict := Gate(nil, 0.05); verdict != report.Incomplete {
		t.Errorf("with no rows the verdict is %s", verdict)
	}
}

func TestCrossoversAndExceptions(t *testing.T) {
	curve := Curve(against(map[int64]float64{1: 0.5, 2: 0.5, 4: 1, 8: 1.2, 4096: 2}))
	crossovers := curve.Crossovers()
	if len(crossovers) != 1 || crossovers[0].Below.Sizes[0] != 2 || crossovers[0].Above.Sizes[0] != 8 {
		t.Errorf("%+v", crossovers)
	}
	small := curve.Ranges()[0]
	if got := fmt.Sprint(curve.Exceptions(small, Faster), curve.Exceptions(small, Slower)); got != "[] [8]" {
		t.Error(got)
	}
}

func TestTablesOfOneKernelKeepTheirOrder(t *testing.T) {
	modes := []string{"group 0", "group 1", "group 2", "group 3", "group 4", "group 5"}
	times := Times{}
	for _, mode := range slices.Backward(modes) {
		key := keyAt(8)
		key.Mode = mode
		times[key] = 1
	}
	side := Side{Launches: []Times{times}}
	var got []string
	for _, curve := range ByCurve(Compare([]Side{side, side}, fivePercent, Unpaired)) {
		got = append(got, curve[0].Mode)
	}
	if !slices.Equal(got, modes) {
		t.Error(got)
	}
}

func TestSwappingTheSidesMirrorsEveryRow(t *testing.T) {
	mirror := map[Verdict]Verdict{Faster: Slower, Slower: Faster, Same: Same, Inconclusive: Inconclusive}
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		m := machine{sizes: 4, noise: noises["normal"], spread: rapid.Float64Range(0.01, 0.2).Draw(t, "spread")}
		slowDown := rapid.Float64Range(0.7, 1.5).Draw(t, "slowDown")
		sides := m.sides(random, rapid.IntRange(2, 20).Draw(t, "launches"), 1, slowDown)

		forwards := Compare(sides, fivePercent, Paired)
		backwards := Compare([]Side{sides[1], sides[0]}, fivePercent, Paired)
		for i, row := range forwards {
			swapped := backwards[i]
			if swapped.Verdict != mirror[row.Verdict] || math.Abs(row.Low*swapped.High-1) > 1e-9 {
				t.Fatalf("%+v became %+v", row, swapped)
			}
		}
	})
}
