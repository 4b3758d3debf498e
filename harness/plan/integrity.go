package plan

import (
	"slices"
	"time"

	"commbench/results"
)

const (
	// CheckedMessages find a fault in one message of 1,000 all but once in 200 times.
	CheckedMessages = 5400
	// FewestChecked find it in 19 runs of 20. A host that has checked fewer cannot pass an acceptance.
	FewestChecked = 3000
	// checkTime is shared among a sweep's sizes, for messages that are each checked.
	checkTime = 100 * time.Millisecond
	// What those leave of the count is made up with filler: small messages, for up to FillerTime.
	// A rank receives up to largestFiller bytes of them in a repetition, and a message has at least smallestFiller.
	FillerTime     = 5 * time.Second
	largestFiller  = 1 << 10
	smallestFiller = 8
	// A size that is not needed for the count still gets one part in smallShare of it.
	smallShare = 100
)

// An IntegrityPass sends messages that each have their own pattern and are checked. The timed loops cannot do that,
// since they send one buffer again and again, and a wrong message is then overwritten by the next.
type IntegrityPass struct {
	// Steps has a step for each size, in rising order, with the time that a repetition is expected to take.
	Steps []Step
	// Share is the part of CheckedMessages, and of the time, that falls to this pass.
	Share float64
}

// Run checks some messages of each size that is quick enough, the largest first, and reports whether to go on.
// Only those as large as the filler count towards the whole, since a fault is likelier to hit a larger message.
func (p IntegrityPass) Run(launch *results.Launch, do func(Step) bool) bool {
	if len(p.Steps) == 0 || p.Steps[len(p.Steps)-1].Bytes == 0 {
		return true
	}
	filler := fillerFor(p.Steps[len(p.Steps)-1].Task)
	missing := 1 + int64(p.Share*CheckedMessages)
	leastOfSize := 1 + missing/smallShare
	timeOfSize := time.Duration(p.Share*float64(checkTime)) / time.Duration(len(p.Steps))

	for _, step := range slices.Backward(p.Steps) {
		oneMessage := step.Expected / time.Duration(max(1, step.Window))
		if step.Bytes == 0 || oneMessage > timeOfSize {
			continue
		}
		counts := step.Bytes >= filler.Bytes
		sampling := Sampling{Cap: leastOfSize, Budget: timeOfSize}
		if counts {
			sampling.Cap = max(missing, leastOfSize)
		}
		if !do(Step{Task: step.Task, Expected: step.Expected, CheckEach: true, Sampling: sampling}) {
			return false
		}
		if counts {
			missing -= launch.LastChecked
		}
	}
	if missing <= 0 {
		return true
	}
	sampling := Sampling{Cap: missing, Budget: time.Duration(p.Share * float64(FillerTime))}
	return do(Step{Task: filler, CheckEach: true, Sampling: sampling})
}

// fillerFor returns the filler of a sweep that ends with that task.
func fillerFor(largest Task) Task {
	filler := largest
	senders := int64(len(largest.Teams[0]) - 1)
	filler.Bytes = min(largest.Bytes, PowerOfTwo(largestFiller/senders, smallestFiller, largestFiller))
	if largest.Window > 0 {
		filler.Window = DefaultWindow
	}
	return filler
}
