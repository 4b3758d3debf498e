package usage

import (
	"cmp"
	"slices"

	"commbench/results"
)

// lateness is what the barriers of --sync showed.
type lateness struct {
	// longestWaitSeconds is the wait of the rank that waited most, and longestWaitShare is its share of the run.
	longestWaitSeconds, longestWaitShare float64
	isNotable                            bool
	// late has the ranks that the others waited for, the latest first. They are those that waited least themselves.
	late []results.RankProfile
}

// lateness returns nil if the run had no barriers, or no rank to wait for.
func (u *usage) lateness() *lateness {
	if !u.Synced || len(u.Seen) < 2 {
		return nil
	}
	byWait := slices.SortedFunc(slices.Values(u.Seen), func(a, b results.RankProfile) int {
		return cmp.Compare(a.WaitSeconds, b.WaitSeconds)
	})
	longest := byWait[len(byWait)-1].WaitSeconds
	l := &lateness{
		longestWaitSeconds: longest,
		longestWaitShare:   longest / u.runSeconds,
		isNotable:          longest >= notableWaitShare*u.runSeconds,
	}
	if !l.isNotable {
		return l
	}
	for _, rank := range byWait {
		if rank.WaitSeconds <= lateWaitShare*longest {
			l.late = append(l.late, rank)
		}
	}
	return l
}
