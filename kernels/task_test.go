package kernels

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"commbench/kernels/catalog"
	"commbench/kernels/pattern"
	"commbench/mpibind"
)

func TestEveryKernelsOperationsExist(t *testing.T) {
	for _, kernel := range catalog.All {
		var names []string
		for _, variant := range kernel.Forms() {
			names = append(names, catalog.Of(variant).Operations)
		}
		for _, algorithm := range kernel.Algorithms {
			names = append(names, algorithm.Operations)
		}
		for _, name := range names {
			if findOperations(name) == nil && !kernel.TimesLaunch() {
				t.Errorf("%s: no CB_OPERATIONS(%s)", kernel.Name, name)
			}
		}
	}
}

// No MPI library is loaded here, so every function is missing.
func TestAMissingFunctionIsNamed(t *testing.T) {
	task := Task{Variant: catalog.Allreduce.Variant(), Comm: mpibind.Comm{Size: 2}, Bytes: 8}
	_, err := NewRunner().Open(task)
	if err == nil || !strings.Contains(err.Error(), "no MPI_Allreduce") {
		t.Error(err)
	}
	if got, want := len(Lacking()), len(catalog.Functions()); got != want {
		t.Errorf("%d of %d functions are missing", got, want)
	}
}

// A member is one rank of a team whose messages the test itself delivers.
type member struct {
	layout        layout
	send, receive hostMemory
}

// drawTeam lays out and fills the buffers of a team whose messages are each checked.
func drawTeam(t *rapid.T, kernel *catalog.Kernel, payload pattern.Payload) []*member {
	task := Task{Variant: kernel.Variant(), Bytes: rapid.Int64Range(1, 3000).Draw(t, "bytes"), CheckEach: true}
	if kernel.Repetition.Windowed {
		task.Window = rapid.IntRange(1, 100000).Draw(t, "window")
	}
	var team []*member
	for rank := range payload.Ranks {
		task.Comm = mpibind.Comm{Rank: rank, Size: payload.Ranks}
		m := &member{layout: layOut(task)}
		sendErr := m.send.reserve(m.layout.bufferBytes(m.layout.sent))
		receiveErr := m.receive.reserve(m.layout.bufferBytes(m.layout.received))
		if sendErr != nil || receiveErr != nil {
			t.Fatal(sendErr, receiveErr)
		}
		t.Cleanup(func() {
			mpibind.Free(m.send.bytes)
			mpibind.Free(m.receive.bytes)
		})
		team = append(team, m)
	}
	return team
}

// deliver copies the blocks that a member expects from their senders' buffers.
func deliver(team []*member, to *member, slot int) {
	offset := int64(slot) * to.layout.stride
	for _, block := range to.layout.received {
		from := team[block.From]
		source := int64(slot)*from.layout.stride + pattern.TotalBytes(from.layout.sent[:block.Index])
		copy(to.receive.read(offset, block.Bytes), from.send.read(source, block.Bytes))
		offset += block.Bytes
	}
}

// copyingKernels are those that deliver data as it was sent.
func copyingKernels() (kernels []*catalog.Kernel) {
	for _, kernel := range catalog.All {
		if kernel.MovesData() && kernel.Variant().Op == "" && kernel.Data == nil {
			kernels = append(kernels, kernel)
		}
	}
	return kernels
}

func TestDataPassesOnlyOnceItHasBeenDelivered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kernel := rapid.SampledFrom(copyingKernels()).Draw(t, "kernel")
		payload := pattern.Payload{Epoch: 1, Ranks: 4}
		if kernel.Teams == catalog.OnePair {
			payload.Ranks = 2
		}
		team := drawTeam(t, kernel, payload)
		lastSlot := team[0].layout.capacity()*team[0].layout.messages() - 1
		for _, m := range team {
			if m.layout.capacity() != team[0].layout.capacity() || m.layout.window != team[0].layout.window {
				t.Fatalf("the ranks would run batches of different sizes: %+v, %+v", m.layout, team[0].layout)
			}
			m.layout.fill(&m.send, &m.receive, lastSlot, payload)
		}
		for _, m := range team {
			expectsData := len(m.layout.received) > 0
			missed := m.layout.check(&m.receive, lastSlot, payload) != nil
			deliver(team, m, lastSlot)
			wrong := m.layout.check(&m.receive, lastSlot, payload)
			if missed != expectsData || wrong != nil {
				t.Fatalf("undelivered data was missed: %v; delivered data: %+v", missed, wrong)
			}
		}
	})
}
