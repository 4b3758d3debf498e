package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"commbench/kernels/catalog"
)

// shape sums a point-to-point curve up, in sentences and in figures.
func (c *curve) shape() (notes []string, figures map[string]float64) {
	figures = map[string]float64{}
	var parts []string
	if first := c.sizes[0]; c.kernel.Call == catalog.RoundTrip && first.time() > 0 {
		figures["latency_us"] = first.time()
		parts = append(parts, fmt.Sprintf("Latency %s at %s.", duration(first.time()), sizeText(first.bytes)))
	} else if rate := c.messageRate(first); rate > 0 {
		figures["messages_per_s"] = rate
		parts = append(parts, fmt.Sprintf("Message rate %s a second at %s.", number(rate), sizeText(first.bytes)))
	}
	peak := slices.MaxFunc(c.sizes, func(a, b *size) int { return cmp.Compare(a.mbPerS, b.mbPerS) })
	if last := c.sizes[len(c.sizes)-1]; peak.mbPerS > 0 && len(c.sizes) > 1 {
		figures["peak_mb_per_s"] = peak.mbPerS
		text := fmt.Sprintf("Peak bandwidth %s MB/s at %s", number(peak.mbPerS), sizeText(peak.bytes))
		half := slices.IndexFunc(c.sizes, func(s *size) bool { return s.mbPerS >= peak.mbPerS/2 })
		below := c.sizes[max(0, slices.IndexFunc(c.sizes, func(s *size) bool { return 2*s.bytes > last.bytes })-1)]
		switch {
		case 2*peak.bytes > last.bytes && (peak.mbPerS > 1.25*below.mbPerS || 2*below.bytes > last.bytes):
			text += pick(peak.mbPerS > 1.25*below.mbPerS, ", and still rising", "")
		case last.mbPerS < 0.9*peak.mbPerS:
			text += fmt.Sprintf(" (%s MB/s at %s)", number(last.mbPerS), sizeText(last.bytes))
			fallthrough
		default:
			figures["half_bandwidth_bytes"] = float64(c.sizes[half].bytes)
			text += "; half-bandwidth size " + sizeText(c.sizes[half].bytes) + pick(half == 0, " or less", "")
		}
		parts = append(parts, text+".")
	}
	if parts != nil {
		notes = []string{strings.Join(parts, " ")}
	}
	if steps := c.steps(); steps != nil {
		figures["step_after_bytes"] = float64(c.sizes[steps[0]-1].bytes)
		notes = append(notes, "Steps in the curve, as where eager sending gives way to rendezvous: "+list(steps, func(i int) string {
			before, after := c.sizes[i-1], c.sizes[i]
			return fmt.Sprintf("%s to %s (%s to %s)", sizeText(before.bytes), sizeText(after.bytes), duration(before.time()), duration(after.time()))
		})+".")
	}
	return notes, figures
}

// stepShare is how far the time must leave the line through its neighbours to be a step.
const stepShare = 0.25

// steps finds the sizes at which the time jumps, or falls, by more than the slopes on either side explain, and stays there.
func (c *curve) steps() (after []int) {
	slope := func(i int) float64 {
		return max(0, (c.sizes[i].time()-c.sizes[i-1].time())/float64(c.sizes[i].bytes-c.sizes[i-1].bytes))
	}
	for i := 2; i+1 < len(c.sizes); i++ {
		earlier, before, s, later := c.sizes[i-2], c.sizes[i-1], c.sizes[i], c.sizes[i+1]
		// The slope between two nearly equal sizes is noise, and no slope is steeper than the line from the origin.
		rise := math.Min(max(slope(i-1), slope(i+1)), before.time()/float64(max(1, before.bytes))) * float64(s.bytes-before.bytes)
		jumps := min(s.time(), later.time()) > (1+stepShare)*max(before.time(), earlier.time())+rise && !(s.Low <= before.High+rise) &&
			s.time()-before.time() > 1.5*slope(i+1)*float64(s.bytes-before.bytes)
		falls := (1+stepShare)*s.time() < before.time() && !(s.High >= before.Low) &&
			earlier.time()*float64(before.bytes) > 0.8*before.time()*float64(earlier.bytes) && s.time() < earlier.time()
		if jumps || falls {
			after = append(after, i)
		}
	}
	return after
}
