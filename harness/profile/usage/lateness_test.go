package usage

import (
	"strings"
	"testing"

	"commbench/results"
)

func TestTheRanksThatWaitedLeastAreLate(t *testing.T) {
	for ending, waits := range map[string][]float64{
		"No rank waited for over 2% of the run before blocking collectives.": {0, 1.9, 1},
		"before blocking collectives, for no rank in particular.":            {8, 2.1, 7},
		"before blocking collectives. Late: rank 2 on a, rank 1 on a.":       {8, 2, 0},
	} {
		p := &results.Profile{Ranks: len(waits), Seconds: 100, Synced: true}
		for rank, seconds := range waits {
			p.Seen = append(p.Seen, results.RankProfile{Rank: rank, Host: "a", WaitSeconds: seconds})
		}
		if got := describeLateness(usageOf(p).lateness()); !strings.HasSuffix(got, ending) {
			t.Errorf("%v: %s", waits, got)
		}
		p.Synced = false
		if l := usageOf(p).lateness(); l != nil {
			t.Errorf("without barriers: %+v", l)
		}
	}
}
