package curves

import (
	"fmt"
	"math"

	"commbench/harness/stats"
)

// OnlyLastChecked is said where no messages were checked one by one.
const OnlyLastChecked = "Only the last message of each batch was checked, so rare wrong data could have been missed."

// MissedOneIn words the rate of wrong messages that checking that many could have missed.
func MissedOneIn(messages int64) string {
	oneIn := math.Floor(1 / stats.Missable(float64(messages)))
	return fmt.Sprintf("1 message in %.0f", max(1, oneIn))
}
