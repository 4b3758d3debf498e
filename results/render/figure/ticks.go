package figure

import (
	"math"

	"gonum.org/v1/plot"

	"commbench/results/words"
)

const (
	// tickDigits tell any two ticks apart, and hide the error of their arithmetic.
	tickDigits = 6
	// A logarithmic axis that spans less than a factor of nearlyLinearSpan has too few round figures on it,
	// and gets the ticks of a linear one. Under a factor of shortSpan there is room to label 2 and 5 too.
	nearlyLinearSpan = 4
	shortSpan        = 300
)

// plainTicks are the library's ticks, without trailing zeros.
func plainTicks(low, high float64) []plot.Tick {
	ticks := plot.DefaultTicks{}.Ticks(low, high)
	for i, tick := range ticks {
		if tick.Label != "" {
			ticks[i].Label = words.Rounded(tick.Value, tickDigits)
		}
	}
	return ticks
}

// sizeTicks marks the powers of two, and labels about mostLabels of them at most.
func sizeTicks(low, high float64, mostLabels int) []plot.Tick {
	doublings := int(math.Log2(high / low))
	ticksPerLabel := 1 + doublings/mostLabels
	var ticks []plot.Tick
	for power := int(math.Ceil(math.Log2(low))); math.Exp2(float64(power)) <= high; power++ {
		tick := plot.Tick{Value: math.Exp2(float64(power))}
		standsForZero := tick.Value <= logZero
		// The label of 0 leaves no room for the next one, unless there is room for all.
		crowdsZero := power == 0 && low <= logZero && ticksPerLabel > 1
		if standsForZero || power%ticksPerLabel == 0 && !crowdsZero {
			tick.Label = words.Size(tick.Value).String()
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// logTicks labels the decades, and on a short axis what lies between them.
func logTicks(low, high float64) []plot.Tick {
	if high < nearlyLinearSpan*low {
		return plainTicks(low, high)
	}
	isShort := high < shortSpan*low
	labelled := map[float64]bool{1: true, 2: isShort, 5: isShort}

	var ticks []plot.Tick
	for decade := math.Floor(math.Log10(low)); decade <= math.Log10(high); decade++ {
		for digit := 1.0; digit < 10; digit++ {
			tick := plot.Tick{Value: digit * math.Pow(10, decade)}
			if labelled[digit] {
				tick.Label = words.Rounded(tick.Value, tickDigits)
			}
			if low <= tick.Value && tick.Value <= high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}
