package survey

import "gonum.org/v1/gonum/stat/distuv"

// A Tally counts events, such as stalls or wrong messages, in some trials.
type Tally struct{ Events, Trials float64 }

// Plus adds other trials.
func (t Tally) Plus(other Tally) Tally {
	return Tally{Events: t.Events + other.Events, Trials: t.Trials + other.Trials}
}

// Minus takes some of the trials out.
func (t Tally) Minus(other Tally) Tally {
	return Tally{Events: t.Events - other.Events, Trials: t.Trials - other.Trials}
}

// Chance is the probability of this many events or more, if these trials were no different from the others.
func (t Tally) Chance(others Tally) float64 {
	if t.Events == 0 || t.Trials <= 0 || others.Trials <= 0 {
		return 1
	}
	all := t.Plus(others)
	return distuv.Binomial{N: all.Events, P: t.Trials / all.Trials}.Survival(t.Events - 1)
}
