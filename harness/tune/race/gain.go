package race

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A pairing has the times of the default and of some rules, from the same rounds.
type pairing struct{ byDefault, tuned []float64 }

// A Gain is the default's mean time divided by the mean time with some rules.
type Gain struct {
	// Launches counts the launches of each side. DefaultTime and TunedTime are geometric means over the sizes.
	Launches               int
	DefaultTime, TunedTime float64
	// logError is the standard error of the gain's logarithm.
	logError float64
}

// gainOf pools the gains of some sizes. No launch is trimmed away, since the slow ones are what a program pays.
// The error comes from how far each round moves the logarithm of the gain.
func gainOf(pairings ...pairing) Gain {
	rounds := math.MaxInt
	for _, p := range pairings {
		rounds = min(rounds, len(p.tuned))
	}
	if len(pairings) == 0 || rounds == 0 {
		return Gain{}
	}
	var defaultTimes, tunedTimes []float64
	influence := make([]float64, rounds)
	for _, p := range pairings {
		byDefault, tuned := stat.Mean(p.byDefault[:rounds], nil), stat.Mean(p.tuned[:rounds], nil)
		defaultTimes = append(defaultTimes, byDefault)
		tunedTimes = append(tunedTimes, tuned)
		for round := range rounds {
			influence[round] += (p.byDefault[round]/byDefault - p.tuned[round]/tuned) / float64(len(pairings))
		}
	}
	return Gain{
		Launches:    rounds,
		DefaultTime: stat.GeometricMean(defaultTimes, nil),
		TunedTime:   stat.GeometricMean(tunedTimes, nil),
		logError:    max(stat.StdDev(influence, nil), leastSpread) / math.Sqrt(float64(rounds)),
	}
}

// Value is the gain itself. It is NaN if nothing was measured.
func (g Gain) Value() float64 { return g.DefaultTime / g.TunedTime }

// Interval bounds the gain, and is wrong with that probability. Fewer than two launches give NaN.
func (g Gain) Interval(doubt float64) (low, high float64) {
	if g.Launches < 2 {
		return math.NaN(), math.NaN()
	}
	critical := distuv.StudentsT{Sigma: 1, Nu: float64(g.Launches - 1)}.Quantile(1 - doubt/2)
	factor := math.Exp(critical * g.logError)
	return g.Value() / factor, g.Value() * factor
}

// IsWorthARule reports whether the gain would be, if it were certain.
func (g Gain) IsWorthARule() bool { return g.Value() >= leastGain }

func (g Gain) isShownFaster(doubt float64) bool {
	low, _ := g.Interval(doubt)
	return low > 1 && g.IsWorthARule()
}

func (g Gain) isShownSlower(doubt float64) bool {
	_, high := g.Interval(doubt)
	return high < 1 && g.Value() < 1/leastGain
}

// isShownHarmless reports whether one size is shown to lose no more than it may.
func (g Gain) isShownHarmless() bool {
	low, _ := g.Interval(sizeDoubt)
	return low > 1/leastGain
}
