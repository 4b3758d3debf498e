package blame

import "gonum.org/v1/gonum/stat/distuv"

// A tally counts events, such as stalls or wrong messages, in some trials.
type tally struct{ events, trials float64 }

func (t tally) plus(other tally) tally {
	return tally{t.events + other.events, t.trials + other.trials}
}
func (t tally) minus(other tally) tally {
	return tally{t.events - other.events, t.trials - other.trials}
}

// chance is the probability of this many events or more, if these trials were just like the others.
func (t tally) chance(others tally) float64 {
	if t.events == 0 || t.trials <= 0 || others.trials <= 0 {
		return 1
	}
	share := t.trials / (t.trials + others.trials)
	return distuv.Binomial{N: t.events + others.events, P: share}.Survival(t.events - 1)
}

// partnersIn lists, for each host, the other ends of its pairs.
func partnersIn(pairs []Edge) map[int][]int {
	partners := map[int][]int{}
	for _, e := range pairs {
		partners[e.Src] = append(partners[e.Src], e.Dst)
		partners[e.Dst] = append(partners[e.Dst], e.Src)
	}
	return partners
}
