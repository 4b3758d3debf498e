package clock

import (
	"math/bits"
	"testing"

	"pgregory.net/rapid"
)

func TestOffsetAndDriftStayWithinTheBound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		offset := rapid.Int64Range(-1e15, 1e15).Draw(t, "offset")
		drift := rapid.Float64Range(-190e-6, 190e-6).Draw(t, "drift")
		reference := func(local int64) int64 { return local + offset + int64(drift*float64(local)) }
		delay := rapid.Int64Range(5e3, 30e3)
		var model Model
		now := int64(0)
		for range 20 {
			var exchanges []Exchange
			for range 4 {
				read := now + delay.Draw(t, "out")
				answered := read + delay.Draw(t, "back")
				exchanges = append(exchanges, Exchange{Sent: now, Read: reference(read), Answered: answered})
				now = answered
			}
			model.Add(Best(exchanges))
			now += 700e6
			if miss := model.Reference(now) - reference(now); max(miss, -miss) > model.Error(now)+10 {
				t.Fatalf("off by %d, and the bound is %d", miss, model.Error(now))
			}
		}
		if model.Error(now) > 40e3 {
			t.Fatalf("the drift was not learnt: the bound is %d", model.Error(now))
		}
	})
}

func TestTreeReachesAllInLogarithmicSteps(t *testing.T) {
	for ranks := 1; ranks < 200; ranks++ {
		learntAt := learningSteps(t, ranks)
		if len(learntAt) != ranks {
			t.Fatalf("%d of %d ranks learn the time", len(learntAt), ranks)
		}
		for rank, step := range learntAt {
			if step > bits.Len(uint(ranks-1)) {
				t.Fatalf("rank %d of %d learns the time in step %d", rank, ranks, step)
			}
		}
	}
}

// learningSteps returns the step in which each rank learns the time.
func learningSteps(t *testing.T, ranks int) map[int]int {
	learntAt := map[int]int{0: 0}
	for rank := range ranks {
		_, children := Tree(rank, ranks)
		for i, child := range children {
			if parent, _ := Tree(child, ranks); parent != rank {
				t.Fatalf("rank %d of %d is taught by %d, and listens to %d", child, ranks, rank, parent)
			}
			learntAt[child] = learntAt[rank] + i + 1
		}
	}
	return learntAt
}
