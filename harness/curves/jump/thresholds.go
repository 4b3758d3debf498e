package jump

// Confirmations is how many alternations must each show a step. Noise seldom gives the same step twice.
const Confirmations = 2

const (
	// leastRise is how much longer the far side of a step takes. A smaller rise is of no use to an application.
	leastRise = 0.25
	// promisingRise keeps a search going. It is below leastRise, since each single reading of a rise is rough.
	promisingRise = 0.15
	// clearRise is the rise that a single turn must show to count as agreeing with a step.
	clearRise = leastRise / 2
	// agreeing is the share of an alternation's turns that must agree, so that a few disturbed turns make no step.
	agreeing = 0.75

	// A gap with a rise of over plainRise holds a step or a bend. It is searched up to plainTries times,
	// because one noisy reading sends a search into the wrong half.
	plainRise  = 2 * leastRise
	plainTries = 3
	// A search was not misled if its last gap has over keptShare of the rise for which it was chosen.
	keptShare = 0.5

	// widestGap is the largest ratio of two sizes between which a step is looked for.
	// Over a wider gap, a step cannot be told from the curve's slope.
	widestGap = 4
	// steepestSlope is how many times as steep as the line from the origin any part of a curve can be.
	steepestSlope = 2
)
