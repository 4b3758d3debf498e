package report

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestOutcome(t *testing.T) {
	wrongData := []Finding{{Kind: Corruption}}
	for _, c := range []struct {
		report Report
		want   Verdict
	}{
		{Report{Complete: true}, Pass},
		{Report{}, Incomplete},
		{Report{Complete: true, Verdict: Incomplete}, Incomplete},
		{Report{Complete: true, Verdict: Pass, Findings: wrongData}, Fail},
	} {
		if got := Outcome(&c.report); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.report, got, c.want)
		}
	}
}

func TestFinishPutsTheWorstFirstAndLeavesNoNull(t *testing.T) {
	r := Finish(&Report{Title: "title", Complete: true, Findings: []Finding{
		{Severity: SeverityInfo, Message: "d"},
		{Severity: SeverityWarn, Message: "b"},
		{Severity: SeverityFail, Message: "a"},
		{Severity: SeverityWarn, Message: "c"},
	}})
	order := ""
	for _, f := range r.Findings {
		order += f.Message
	}
	if order != "abcd" {
		t.Error(order)
	}
	if !slices.Equal(r.Checks, []Check{{Name: "title", Verdict: Pass, Detail: "a"}}) {
		t.Error(r.Checks)
	}
	text, err := json.Marshal([]*Report{r, Finish(&Report{})})
	if err != nil || strings.Contains(string(text), "null") {
		t.Error(string(text), err)
	}
}

func printed(table Table) string { return fmt.Sprint(table.Columns, slices.Collect(table.Rows)) }

func TestWithoutEmptyKeepsAColumnWithOneCell(t *testing.T) {
	table := WithoutEmpty([]string{"a", "b", "c"}, []Row{{nil, 0, ""}, {"", nil, Figure(math.NaN())}})
	if got := printed(table); got != "[b] [[0] [<nil>]]" {
		t.Error(got)
	}
}

func TestTableOfMakesOnlyTheRowsThatAreAskedFor(t *testing.T) {
	made := 0
	square := func(n int) any {
		made++
		return n * n
	}
	table := TableOf([]Column[int]{{Name: "square", Cell: square}}, slices.Values([]int{2, 3}))
	for range table.Rows {
		break
	}
	if made != 1 {
		t.Errorf("%d rows were made", made)
	}
	if got := printed(table); got != "[square] [[4] [9]]" {
		t.Error(got)
	}
}

// threeHosts has two values between its first two hosts, and one from the third.
func threeHosts(highIsBad bool) *Heatmap {
	h := NewHeatmap("", "", []string{"a", "b", "c"}, highIsBad)
	h.Worsen(0, 1, 10)
	h.Worsen(1, 0, 12)
	h.Worsen(2, 0, 11)
	return h
}

func TestShrinkingKeepsTheWorstCell(t *testing.T) {
	for highIsBad, want := range map[bool]string{true: "[a c] [12 NaN 11 NaN] 2", false: "[a c] [10 NaN 11 NaN] 2"} {
		small := threeHosts(highIsBad).Shrunk(2)
		if got := fmt.Sprint(small.Labels, small.Values, small.By); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAScaleIsNeverNarrow(t *testing.T) {
	for want, h := range map[string]*Heatmap{
		"10 50": threeHosts(true),
		"6 12":  threeHosts(false),
		"0 1":   NewHeatmap("", "", []string{"a"}, true),
	} {
		FitScale(h)
		if got := fmt.Sprint(h.Low, h.High); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAVeryLargeMatrixIsShrunkFromTheStart(t *testing.T) {
	const hosts = 16384
	h := NewHeatmap("", "", make([]string, hosts), false)
	h.Worsen(hosts-1, 14, 10)
	h.Worsen(hosts-2, 13, 12)
	if got := fmt.Sprint(len(h.Labels), h.By, h.Cell(2047, 1), h.At(hosts-1, 13)); got != "2048 8 10 10" {
		t.Error(got)
	}
	small := h.Shrunk(48)
	if got := fmt.Sprint(len(small.Labels), small.By, small.Cell(47, 0)); got != "48 344 10" {
		t.Error(got)
	}
}

func TestExtremesKeepTheirOwnEndsAndEachPairOnce(t *testing.T) {
	h := NewHeatmap("", "", make([]string, 4000), true)
	h.BothWays = true
	for host := range 100 {
		h.Worsen(host, 200, 1)
	}
	h.Worsen(3001, 7, 5)
	h.Worsen(7, 3001, 9)
	h.Worsen(3001, 7, 6)
	h.Worsen(3000, 7, 8)
	extremes := h.Shrunk(48).Extremes()
	if got := fmt.Sprint(len(extremes), extremes[:3]); got != "16 [{7 3001 9} {7 3000 8} {0 200 1}]" {
		t.Error(got)
	}
}

func TestTheRarestLossStandsOutFromNone(t *testing.T) {
	h := NewLossMap([]string{"a", "b", "c"})
	h.Worsen(0, 1, 0)
	if !LossSection(h).Uneventful {
		t.Error("a map of zeros is eventful")
	}
	h.Worsen(0, 2, 0.001)
	h.Worsen(1, 2, 50)
	if LossSection(h).Uneventful || h.Badness(0) != 0 || h.Badness(h.At(2, 0)) < leastEventBadness {
		t.Error(h.Values, h.Badness(0.001))
	}
}
