package importer

import (
	"cmp"
	"math"
	"strings"
)

// Old releases of IMB count a megabyte as 2^20 bytes, and new ones as a million. These are both in millions of bytes.
const (
	megabyte = 1.0
	mebibyte = 1.048576
	// unitTolerance is under half of the difference between the two, so that a row fits at most one.
	unitTolerance = 0.02
	// IMB prints two decimals, so a time or a rate up to coarseFigure has too few digits to tell them apart.
	coarseFigure = 1
)

// imbMessages is how many messages IMB's rate counts in the time of one repetition, by IMB's title.
var imbMessages = map[string]float64{
	"pingpong":   1,
	"pingping":   1,
	"sendrecv":   2,
	"exchange":   4,
	"unidir_put": 1,
	"unidir_get": 1,
	"bidir_put":  1,
	"bidir_get":  1,
}

// rescaleIMB converts the rates of old releases of IMB to our megabyte. A table's times show which unit it has.
// A table that cannot show it takes the unit of the nearest one before it that can, or else of the first that can.
func rescaleIMB(tables []*table) {
	shown := make([]float64, len(tables))
	for i, t := range tables {
		if mayBeOldIMB(t) {
			shown[i] = imbUnit(t)
		}
	}
	unit := cmp.Or(shown...)
	for i, t := range tables {
		unit = cmp.Or(shown[i], unit)
		if mayBeOldIMB(t) && unit == mebibyte {
			t.scaleRates(mebibyte)
		}
	}
}

// mayBeOldIMB leaves out IMB-P2P and IMB-MT, which are younger than the change of unit and count their rates otherwise.
func mayBeOldIMB(t *table) bool {
	return t.tool == imb && !strings.Contains(t.mode, imbP2P) && !strings.HasSuffix(t.title, "mt")
}

// pairs is how many pairs the rates of one of IMB's tables have been made to count.
func (t *table) pairs() float64 {
	if t.Options.Values()[pairsOption] == "" {
		return 1
	}
	return float64(t.ranks / 2)
}

func (t *table) scaleRates(factor float64) {
	for _, r := range t.rows {
		if r.MBPerS != nil {
			*r.MBPerS *= factor
		}
	}
}

// imbUnit returns a table's megabyte in millions of bytes, or 0 if its figures are too coarse to say.
func imbUnit(t *table) float64 {
	messages := imbMessages[strings.TrimPrefix(t.title, "multi-")] * t.pairs()
	unit := 0.0
	for _, r := range t.rows {
		// IMB computes its rate from the slowest rank's time.
		us := cmp.Or(r.MaxUs, r.MeanUs)
		if !isPrecise(us) || !isPrecise(r.MBPerS) {
			continue
		}
		trueRate := messages * float64(r.bytes) / *us
		implied := trueRate / *r.MBPerS
		for _, candidate := range []float64{megabyte, mebibyte} {
			if math.Abs(implied-candidate) < unitTolerance {
				unit = candidate
			}
		}
	}
	return unit
}

func isPrecise(figure *float64) bool { return figure != nil && *figure > coarseFigure }
