package plan

import (
	"slices"
	"time"

	"commbench/results"
)

const (
	// CheckedMessages find a fault in one message of 1,000 all but once in 200 times.
	CheckedMessages = 5400
	// checkTime is shared among a sweep's sizes, for messages that are each checked.
	checkTime = 100 * time.Millisecond
	// What those leave of the count is made up with messages of up to fillerBytes, for up to fillerTime.
	fillerBytes, FillerTime = 1 << 10, 5 * time.Second
	// A size that is not needed for the count still gets one in smallShare of it.
	smallShare = 100
)

// An IntegrityPass sends messages that each have their own pattern and are checked. The timed loops cannot do that,
// since they send one buffer again and again: a wrong message is then overwritten by the next.
type IntegrityPass struct {
	// Steps has a step for each size, rising, with the time that a repetition is expected to take.
	Steps []Step
	// Share is the part of CheckedMessages, and of the time, that falls to this pass.
	Share float64
}

// Run checks some messages of each size that is quick enough, the largest first. Only those as large as the filler
// count towards the whole, since a fault is the likelier to hit a message the more bytes it has.
func (p IntegrityPass) Run(launch *results.Launch, do func(Step) bool) bool {
	if len(p.Steps) == 0 || p.Steps[len(p.Steps)-1].Bytes == 0 {
		return true
	}
	largest := p.Steps[len(p.Steps)-1]
	filler := Step{Task: Task{Variant: largest.Variant, Teams: largest.Teams}}
	filler.Bytes = min(largest.Bytes, PowerOfTwo(fillerBytes/int64(len(filler.Teams[0])-1), 8, fillerBytes))
	if largest.Window > 0 {
		filler.Window = DefaultWindow
	}
	left := 1 + int64(p.Share*CheckedMessages)
	least := 1 + left/smallShare
	check := func(step Step, sampling Sampling) bool {
		more := do(Step{
			Task:      Task{Variant: step.Variant, Bytes: step.Bytes, Window: step.Window, Teams: step.Teams},
			Expected:  step.Expected,
			CheckEach: true,
			Sampling:  sampling,
		})
		if step.Bytes >= filler.Bytes {
			left -= launch.LastChecked
		}
		return more
	}
	slice := time.Duration(p.Share*float64(checkTime)) / time.Duration(len(p.Steps))
	for _, step := range slices.Backward(p.Steps) {
		sampling := Sampling{Cap: least, Budget: slice}
		if step.Bytes >= filler.Bytes {
			sampling.Cap = max(left, least)
		}
		quick := step.Expected/time.Duration(max(1, step.Window)) <= slice
		if step.Bytes > 0 && quick && !check(step, sampling) {
			return false
		}
	}
	return left <= 0 || check(filler, Sampling{Cap: left, Budget: time.Duration(p.Share * float64(FillerTime))})
}
