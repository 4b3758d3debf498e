package curves

import (
	"cmp"
	"slices"

	"commbench/kernels/catalog"
)

// LatencyUs is the time at the smallest size of one message between one pair. It is 0 for any other curve.
func (c *Curve) LatencyUs() float64 {
	us := c.Sizes[0].Time()
	if c.Declared.Teams == catalog.OnePair && !c.Declared.Repetition.Windowed && us > 0 {
		return us
	}
	return 0
}

// A Peak is a curve's highest bandwidth, and how the curve comes to it.
type Peak struct {
	*Size
	// StillRising says that larger sizes would be faster still.
	StillRising bool
	// FallsAgain says that the largest size is clearly slower than the peak.
	FallsAgain bool
	// Half is the smallest size that reaches half of the peak. It is nil unless the curve is seen to level off.
	Half *Size
}

// MBPerS is the size's bandwidth, or NaN if it has none.
func (s *Size) MBPerS() float64 { return s.Value(catalog.ByteRate) }

// Peak finds the curve's highest bandwidth. It returns nil if there is no bandwidth, or only one size.
func (c *Curve) Peak() *Peak {
	fastest := slices.MaxFunc(c.Sizes, func(a, b *Size) int { return cmp.Compare(a.MBPerS(), b.MBPerS()) })
	hasBandwidth := fastest.MBPerS() > 0
	if !hasBandwidth || len(c.Sizes) == 1 {
		return nil
	}
	peak := &Peak{Size: fastest}

	inLastDoubling := func(s *Size) bool { return 2*s.Bytes > c.Largest().Bytes }
	if inLastDoubling(fastest) {
		before := c.Sizes[max(0, slices.IndexFunc(c.Sizes, inLastDoubling)-1)]
		peak.StillRising = fastest.MBPerS() > risingBy*before.MBPerS()
		tooNarrow := inLastDoubling(before)
		if peak.StillRising || tooNarrow {
			return peak
		}
	}
	reachesHalf := func(s *Size) bool { return s.MBPerS() >= fastest.MBPerS()/2 }
	peak.Half = c.Sizes[slices.IndexFunc(c.Sizes, reachesHalf)]
	peak.FallsAgain = c.Largest().MBPerS() < fallenTo*fastest.MBPerS()
	return peak
}
