package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"commbench/harness/analysis/jump"
	"commbench/kernels/catalog"
	"commbench/results"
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
	if steps := jump.Confirmed(c.alternations); steps != nil {
		figures["step_after_bytes"] = float64(steps[0].Below.Bytes)
	}
	return notes, figures
}

// stepFindings names the steps that were confirmed to the byte.
func stepFindings(curves []*curve) (findings []results.Finding) {
	for _, c := range curves {
		for _, step := range jump.Confirmed(c.alternations) {
			findings = append(findings, results.Finding{
				Kind: results.Step, Severity: results.SeverityInfo, Bytes: step.Above.Bytes,
				Message: fmt.Sprintf("%s, has a step: %d bytes take %s, and %d bytes take %s.", describe(c.Curve),
					step.Below.Bytes, duration(c.kernel.MessageUs(step.Below.Ns, 0)),
					step.Above.Bytes, duration(c.kernel.MessageUs(step.Above.Ns, 0))),
				Evidence: []string{"the two sizes were timed in turn, and then again"},
				Next: fmt.Sprintf("Larger messages are sent another way: %d bytes is the library's eager limit, "+
					"or else the most that fits in one of its buffers or packets.", step.Below.Bytes),
			})
		}
	}
	return findings
}
