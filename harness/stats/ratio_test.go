package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// launchLogs draws the logarithms of n launches' times. One launch in twenty is an outlier.
func launchLogs(random *rand.Rand, n int) []float64 {
	logs := make([]float64, n)
	for i := range logs {
		logs[i] = 0.05 * random.NormFloat64()
		if random.IntN(20) == 19 {
			logs[i]++
		}
	}
	return logs
}

func TestRatiosKeepTheirErrorRate(t *testing.T) {
	// An error rate of 2% gives 40 wrong intervals, give or take 6.
	const alpha, trials, mostWrong = 0.02, 2000, 55
	random := rand.New(rand.NewPCG(2, 2))
	for _, n := range []int{2, 8, 48} {
		for _, compare := range []func(a, b []float64) Ratio{Paired, Unpaired} {
			wrong := 0
			for range trials {
				low, high := compare(launchLogs(random, n), launchLogs(random, n)).Interval(alpha)
				if low > 1 || high < 1 {
					wrong++
				}
			}
			if wrong > mostWrong {
				t.Errorf("%d launches: wrong in %d of %d", n, wrong, trials)
			}
		}
	}
}

func TestAnOutlierAmongElevenLaunchesMovesNoRatio(t *testing.T) {
	a := make([]float64, 11)
	b := slices.Repeat([]float64{math.Log(2)}, 11)
	b[3] = math.Log(1000)
	if got := Paired(a, b).Value(); math.Abs(got-2) > 1e-9 {
		t.Error(got)
	}
}

func TestOneLaunchHasNoInterval(t *testing.T) {
	ratio := Unpaired([]float64{0}, []float64{1, 2, 3})
	low, high := ratio.Interval(0.02)
	if !math.IsNaN(low) || !math.IsNaN(high) || ratio.Needed(0.02, 0.05) != 0 {
		t.Errorf("%+v has the interval %v to %v", ratio, low, high)
	}
}
