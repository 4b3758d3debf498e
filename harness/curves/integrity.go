package curves

import (
	"fmt"
	"math"

	"commbench/harness/stats"
	"commbench/results/words"
)

const OnlyLastChecked = "Only the last message of each batch was checked, so rare wrong data could have been missed."

// MissedOneIn words the rate of wrong messages that that many checked ones could have missed.
func MissedOneIn(messages int64) string {
	return fmt.Sprintf("1 message in %.0f", math.Max(1, math.Floor(1/stats.Missable(float64(messages)))))
}

// integrityNote says how much of a curve's data was checked message by message.
func (c *Curve) integrityNote() string {
	var messages, largest int64
	for _, in := range c.integrity {
		messages += in.Messages[0]
		largest = max(largest, in.Bytes)
	}
	if messages == 0 {
		return OnlyLastChecked
	}
	return fmt.Sprintf("Every one of %s of up to %s was checked and right, which could miss wrong data in up to %s.",
		words.Count(messages, "further message"), words.Bytes(largest), MissedOneIn(messages))
}
