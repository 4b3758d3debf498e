package curves

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"commbench/harness/curves/jump"
	"commbench/results/report"
	"commbench/results/words"
)

// shape sums a point-to-point curve up, in sentences and in figures.
func (c *Curve) shape() (notes []string, figures map[string]float64) {
	figures = map[string]float64{}
	var parts []string
	if first := c.Sizes[0]; c.kernel.Repetition.RoundTrip && first.Time() > 0 {
		figures["latency_us"] = first.Time()
		parts = append(parts, fmt.Sprintf("Latency %s at %s.", words.Duration(first.Time()), words.Bytes(first.Bytes)))
	} else if rate := c.messageRate(first); rate > 0 {
		figures["messages_per_s"] = rate
		parts = append(parts, fmt.Sprintf("Message rate %s a second at %s.", words.Number(rate), words.Bytes(first.Bytes)))
	}
	peak := slices.MaxFunc(c.Sizes, func(a, b *Size) int { return cmp.Compare(a.mbPerS, b.mbPerS) })
	if last := c.Sizes[len(c.Sizes)-1]; peak.mbPerS > 0 && len(c.Sizes) > 1 {
		figures["peak_mb_per_s"] = peak.mbPerS
		text := fmt.Sprintf("Peak bandwidth %s MB/s at %s", words.Number(peak.mbPerS), words.Bytes(peak.Bytes))
		half := slices.IndexFunc(c.Sizes, func(s *Size) bool { return s.mbPerS >= peak.mbPerS/2 })
		below := c.Sizes[max(0, slices.IndexFunc(c.Sizes, func(s *Size) bool { return 2*s.Bytes > last.Bytes })-1)]
		switch {
		case 2*peak.Bytes > last.Bytes && (peak.mbPerS > 1.25*below.mbPerS || 2*below.Bytes > last.Bytes):
			text += words.Pick(peak.mbPerS > 1.25*below.mbPerS, ", and still rising", "")
		case last.mbPerS < 0.9*peak.mbPerS:
			text += fmt.Sprintf(" (%s MB/s at %s)", words.Number(last.mbPerS), words.Bytes(last.Bytes))
			fallthrough
		default:
			figures["half_bandwidth_bytes"] = float64(c.Sizes[half].Bytes)
			text += "; half-bandwidth size " + words.Bytes(c.Sizes[half].Bytes) + words.Pick(half == 0, " or less", "")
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
func stepFindings(curves []*Curve) (findings []report.Finding) {
	for _, c := range curves {
		for _, step := range jump.Confirmed(c.alternations) {
			findings = append(findings, report.Finding{
				Kind: report.Step, Severity: report.SeverityInfo, Bytes: step.Above.Bytes,
				Message: fmt.Sprintf("%s, has a step: %d bytes take %s, and %d bytes take %s.", Describe(c.ID),
					step.Below.Bytes, words.Duration(c.kernel.MessageUs(step.Below.Ns, 0)),
					step.Above.Bytes, words.Duration(c.kernel.MessageUs(step.Above.Ns, 0))),
				Evidence: []string{"the two sizes were timed in turn, and then again"},
				Next: fmt.Sprintf("Larger messages are sent another way: %d bytes is the library's eager limit, "+
					"or else the most that fits in one of its buffers or packets.", step.Below.Bytes),
			})
		}
	}
	return findings
}
